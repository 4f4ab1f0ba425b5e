"""The life of the keeper's server, and what it does with bad answers."""

import socket
import sys

import httpx
import psutil
from hypothesis import given
from hypothesis import strategies as st

from tests.guard.rig import configure
from tests.keeper.rig import HELPER, code_of, install_stand_in, recorded, server_process, service, switch, until_state
from tests.support.host import Host
from tests.support.repository import git
from tests.support.waiting import until
from wrappers.opencode.service import split_diff
from wrappers.timeline.items import Diff


def hasty_host(folder, environment, seconds=30):
    host = Host(folder, {**environment, "DEADLINE_SECONDS": str(seconds)})
    host.command[:1] = [sys.executable, "-I", "-m", "tests.keeper.hasty_host"]
    return host


def test_the_real_server_is_started_adopted_restarted_parked_and_forced_off(tmp_path, environment):
    with hasty_host(tmp_path, environment) as host:
        refusal = host.api.get("/configuration").json()
        assert refusal["code"] == "keeper_unasked" and "250 MB" in refusal["reason"]
        switch(host, True)
        assert service(host)["state"] == "stopped" and not (host.home / "guard/helpers").exists()

        assert host.get("/configuration")["model"] == "scripted/one"
        first, port, password = server_process(host), recorded(host)["port"], recorded(host)["password"]
        assert [each.laddr for each in first.net_connections() if each.status == "LISTEN"] == [("127.0.0.1", port)]
        assert httpx.get(f"http://127.0.0.1:{port}/config", trust_env=False).status_code == 401
        assert git(first.cwd(), "rev-parse", "--show-toplevel") == str(host.home / "keeper/opencode/repository")
        assert password not in " ".join([*first.cmdline(), host.log.read_text(), host.api.get("/keeper").text])

        host.restart()
        until_state(host, "running")
        assert server_process(host) == first

        first.kill()
        until(lambda: "Crash 1" in (service(host)["reason"] or "") or service(host)["state"] == "starting")
        until_state(host, "running")
        assert server_process(host) != first

        configure(host, helper_memory_mb=50).restart()
        until_state(host, "parked")
        assert code_of(host.api.get("/configuration")) == "parked"
        assert HELPER in host.cli("inbox").stdout
        assert "is parked" in host.cli("doctor", status=1).stdout

        configure(host).restart()
        host.post(f"/helpers/{HELPER}/unpark")
        until_state(host, "running")
        left = server_process(host)
        host.environment["OUTRIDER_KEEPER"] = "off"
        host.restart()
        assert host.get("/keeper")["switch"] == "forced_off"
        assert not left.is_running() or left.status() == psutil.STATUS_ZOMBIE
        assert code_of(host.api.get("/configuration")) == "keeper_off"
        assert "OUTRIDER_KEEPER" in host.cli("keeper", "on", status=1).stderr
        assert host.get("/hosts")[0]["parked_helpers"] == []


def test_bad_answers_a_silent_stream_a_stolen_port_and_a_crash_loop(tmp_path):
    answer, asked = tmp_path / "bin/answer", tmp_path / "bin/asked"
    with hasty_host(tmp_path, install_stand_in(tmp_path / "bin"), seconds=1.5) as host:
        switch(host, False)
        assert code_of(host.api.get("/configuration")) == "keeper_off"
        switch(host, True)
        for fault, code in {
            "page": "unsupported",
            "shape": "bad_reply",
            "flood": "too_large",
            "drip": "timeout",
        }.items():
            answer.write_text(fault)
            assert code_of(host.api.get("/configuration")) == code
        until(lambda: asked.read_text().count("/global/event") > 1)

        answer.write_text("good")
        host.kill()
        (server := server_process(host)).kill()
        until(lambda: not server.is_running())
        with socket.create_server(("127.0.0.1", recorded(host)["port"])) as other_program:
            host.start()
            assert host.get("/configuration") == {"model": "one"}
            other_program.setblocking(False)
            with other_program.accept()[0] as probe:
                assert probe.recv(100) == b""

        answer.write_text("exit")
        server_process(host).kill()
        until_state(host, "parked")
        assert "it cannot go on" in host.api.get("/configuration").json()["reason"]
        switch(host, False)
        until(lambda: host.get("/hosts")[0]["parked_helpers"] == [])
        assert not (host.home / "keeper").exists()


@given(st.dictionaries(st.text("ab/ .", min_size=1), st.text("ab@ -+")))
def test_a_diff_of_several_files_is_taken_apart(files):
    diffs = tuple(Diff(path, f"@@ -0,0 +1 @@\n+diff --git {line}\n") for path, line in files.items())
    whole = "".join(f"diff --git a/{each.path} b/{each.path}\n--- /dev/null\n{each.patch}" for each in diffs)
    assert split_diff(whole) == diffs
