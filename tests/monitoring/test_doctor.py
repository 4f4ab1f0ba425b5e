import json
import resource
import shutil
import socket
import subprocess

from tests.support.host import OUTRIDER


def test_doctor_and_the_real_agents_that_it_runs_open_no_connection(tmp_path, environment):
    assert shutil.which("strace"), "Install strace."
    subprocess.run(["codex", "login", "--with-api-key"], input=b"sk-first0123456789last", env=environment, check=True)
    # Without the switches by which other tests keep the agents quiet.
    plain = {name: environment[name] for name in ("HOME", "PATH", "NODE_COMPILE_CACHE")}
    plain["OUTRIDER_HOME"] = "/nonexistent"  # a path short enough for a socket
    tracing = ["strace", "-f", "--seccomp-bpf", "-e", "trace=execve,connect,sendto,sendmsg,sendmmsg", "-o", "trace"]
    done = subprocess.run(
        [*tracing, OUTRIDER, "doctor", "--status", "--json"], env=plain, cwd=tmp_path, capture_output=True, check=False
    )

    found = {row["check"]: row["detail"] for row in json.loads(done.stdout)}
    assert all("(as tested)" in found[agent] for agent in ("claude", "codex", "gemini", "opencode"))
    assert "API key configured - [redacted]" in found["codex status"]
    assert "0 credentials" in found["opencode status"]
    assert "not asked" in found["claude status"]
    calls = (tmp_path / "trace").read_text().splitlines()
    assert any('"login", "status"' in call for call in calls)
    [connection] = [call for call in calls if "connect(" in call or "AF_INET" in call]
    assert "host.sock" in connection


def test_a_remote_host_is_checked_with_its_own_limits_and_agents(fleet):
    hub, worker = fleet.hub, fleet.add("worker")
    resource.prlimit(worker.process.pid, resource.RLIMIT_NOFILE, (900, 900))
    codex = worker.home.parent / "bin" / "codex"
    codex.write_text('#!/bin/sh\necho "$@" >> "$0.calls"; echo codex 0.1.0\n')
    codex.chmod(0o755)

    found = {row["check"]: f"{row['status']} {row['detail']}" for row in hub.cli_json("doctor", "--host", "worker")}
    assert found["open files"].startswith("note at most 900")
    assert found["codex"].startswith(f"note {codex} 0.1.0 (tested with")
    assert worker.url.removeprefix("http://") in found["ports"]
    assert codex.with_suffix(".calls").read_text() == "--version\n"

    worker.kill()
    assert "nowhere" in hub.cli("doctor", "--host", "nowhere", status=1).stdout
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (worker.home / "config.toml").write_text(f'bus = "127.0.0.1:{taken.getsockname()[1]}"')
        assert "bus port" in worker.cli("doctor", status=1).stderr
