import json
import os
import pty
import signal
import subprocess

import pytest
from click.testing import CliRunner

from frontend.cli.main import main
from tests.support import stand_in
from tests.support.commands import read_until, started
from tests.support.host import OUTRIDER, Host
from tests.support.waiting import PATIENCE


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_a_detached_session_is_driven_by_id_prefix_and_title(host):
    session = host.cli("run", "demo", "[[run make]]", "--detach", "--title", "a/b c").stdout.removesuffix("\n")
    assert host.cli("wait", session[:4]).stdout == "requires_action\n"
    assert "is an approval" in host.cli("answer", session, "yes", status=1).stderr
    assert "make" in host.cli("approve", "a/b c").stdout
    assert "No request is open" in host.cli("approve", session, status=1).stderr
    host.cli("send", session, "-", input="[[ask Colour?]]")
    assert host.cli("wait", session).stdout == "requires_action\n"
    assert "needs an answer" in host.cli("approve", session, status=1).stderr
    assert host.cli_json("answer", session, "blue")["status"] == "answered"
    host.cli("send", session, "[[run rm x]]")
    host.cli("wait", session)
    assert "(denied)" in host.cli("deny", session, "--reason", "[[say noted]]").stdout
    assert host.cli("wait", session).stdout == "idle\n"
    host.cli("close", session)
    [listed] = host.cli_json("ls")
    assert [listed[field] for field in ("id", "harness", "host", "title", "state")] == [
        session,
        "demo",
        "local",
        "a/b c",
        "stopped",
    ]
    items = [json.loads(line) for line in host.cli("log", session, "--json").stdout.splitlines()]
    assert items == host.items(session)
    assert "Blue" in str(host.texts(session))
    assert host.texts(session)[-1] == "noted"
    assert len(host.cli("log", session).stdout.splitlines()) == len(items)
    assert [json.loads(line) for line in host.cli("log", session, "--tail", 2, "--json").stdout.splitlines()] == items[
        -2:
    ]


def test_run_streams_and_asks_in_a_terminal(host):
    ours, theirs = pty.openpty()
    with started(
        host, "run", "demo", "[[say first]][[run make]][[ask Colour?]]", stdin=theirs, stdout=theirs, stderr=theirs
    ) as run:
        assert b"first" in read_until(ours, b"[n] Deny")
        os.write(ours, b"y\n")
        read_until(ours, b"[Red / Blue]")
        os.write(ours, b"red\n")
        read_until(ours, b"result")
        assert run.wait(PATIENCE) == 0
    assert [request["status"] for request in host.items(host.get("/sessions")[0]["id"], "request")] == [
        "allowed",
        "answered",
    ]


def test_run_with_no_input_waits_for_an_answer_from_elsewhere(host):
    with started(host, "run", "demo", "[[run make]][[say over]]", "--title", "t", stderr=subprocess.PIPE) as run:
        read_until(run.stderr.fileno(), b"There is no input")
        host.cli("approve", "t")
        assert (run.stdout.read(), run.wait()) == ("over\n", 0)


def test_run_prints_each_token_once_across_a_kill(host):
    with started(host, "run", "demo", "[[stream 400 5]]", text=False) as run:
        before = read_until(run.stdout.fileno(), b"w20 ")
        host.restart()
        assert (before + run.stdout.read()).decode().split() == [f"w{number}" for number in range(400)]
        assert run.wait() == 0


def test_follow_prints_each_item_once_across_a_kill_and_a_long_gap(host):
    session = host.run("claude", "records 3000 1500 10")
    with started(host, "log", session, "--follow", "--json") as log:
        lines = [log.stdout.readline() for _ in range(10)]
        log.send_signal(signal.SIGSTOP)
        host.restart().wait(session)
        log.send_signal(signal.SIGCONT)
        items = host.items(session)
        lines += [log.stdout.readline() for _ in items[10:]]
    assert [json.loads(line)["id"] for line in lines] == [item["id"] for item in items]


def test_leaving_run_only_detaches_and_stop_interrupts(host):
    with started(host, "run", "demo", "[[say begun]][[sleep 600]]", "--title", "t") as run:
        read_until(run.stdout.fileno(), b"begun")
        run.send_signal(signal.SIGINT)
        assert run.wait(PATIENCE) == 130
    assert "still running" in host.cli("wait", "t", "--timeout", 0.1, status=1).stderr
    host.cli("stop", "t")
    assert host.cli("wait", "t").stdout == "idle\n"
    assert host.items("t", "turn")[0]["outcome"] == "interrupted"


def test_an_agents_text_cannot_drive_the_terminal(host):
    prompt = "python say('\\x1b]0;title\\x07 \\x9b2J \\r \\u202e') # \x1b[31m"
    printed = [host.cli("run", "claude", prompt, "--title", "t\x1b[2J")]
    session = host.get("/sessions")[0]["id"]
    printed += [host.cli(*command) for command in (["ls"], ["log", session], ["log", session, "--json"])]
    assert "title" in printed[0].stdout
    assert not set("".join(each.stdout + each.stderr for each in printed)) & set("\x1b\x07\x9b\u202e")


def test_failures_exit_1_and_wrong_usage_2(host):
    assert "no cheese" in host.cli("run", "claude", "python sys.exit('no cheese')", status=1).stderr
    missing = host.cli("run", "claude", "x", "--cwd", "missing", "--host", "local", status=1).stderr
    assert "does not exist. That is on local" in missing
    assert "not installed" in host.cli("run", "gemini", "x", status=1).stderr
    assert "not valid UTF-8" in host.cli("run", "claude", "\udcff", status=1).stderr
    assert "no session 'nothing'" in host.cli("send", "nothing", "x", status=1).stderr
    assert "not an address" in host.cli("serve", "--listen", "x", status=2).stderr
    host.cli("send", status=2)
    host.stop()
    assert "outrider serve" in host.cli("ls", status=1).stderr


def test_another_host_is_reached_with_a_url_and_a_token(host):
    elsewhere = {"OUTRIDER_HOME": "/nonexistent", "OUTRIDER_TOKEN": host.cli("token", "create").stdout}
    assert host.cli("--url", host.url, "run", "demo", "[[say hi]]", environment=elsewhere).stdout == "hi\n"
    assert "Log in" in host.cli("ls", "--url", host.url, environment={"OUTRIDER_TOKEN": "wrong"}, status=1).stderr


def test_doctor_reports_agents_and_a_broken_config_with_or_without_a_host(host):
    for state in ("ok", "note"):
        found = {row["check"]: row["status"] for row in host.cli_json("doctor")}
        assert [found[check] for check in ("host", "claude", "codex")] == [state, "ok", "note"]
        host.kill()
    (host.home / "config.toml").write_text("\nname = ")
    assert "line 2" in host.cli("doctor", status=1).stdout
    assert "line 2" in host.cli("serve", status=1).stderr


def test_a_home_too_deep_for_a_socket_works(tmp_path):
    with Host(tmp_path / ("deep" * 40), stand_in.install(tmp_path / "bin")) as host:
        assert host.cli_json("ls") == []
        host.stop()


def test_a_reader_that_has_left_or_a_full_disk_gets_no_traceback(host):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as gone, open("/dev/full", "w") as full:
        for output, said in (gone, ""), (full, "Error: The output could not be written: No space left on device.\n"):
            command = [OUTRIDER, "ls"]
            done = subprocess.run(command, env=host.environment, stdout=output, stderr=subprocess.PIPE, check=False)
            assert (done.returncode, done.stderr.decode()) == (1, said)


def test_a_group_alone_lists_and_takes_json(host, monkeypatch):
    monkeypatch.setenv("OUTRIDER_TOKEN", host.token)
    for group in ("account", "plugin", "token", "hosts", "runs"):
        alone, listed = (CliRunner().invoke(main, [group, *ls, "--json", "--url", host.url]) for ls in ([], ["ls"]))
        assert [set(row) for row in json.loads(alone.stdout)] == [set(row) for row in json.loads(listed.stdout)]
