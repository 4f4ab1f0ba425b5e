import json
import resource
import subprocess

from gateway.monitoring import lines
from gateway.monitoring.lines import Lines
from gateway.monitoring.messages import Entry, Window
from tests.support.host import OUTRIDER


def test_a_remote_log_is_followed_over_a_restart_and_holds_no_login_code(fleet):
    hub, worker = fleet.hub, fleet.add("worker")
    session = fleet.run(worker, "hello")
    command = [OUTRIDER, "logs", "--host", "worker", "--follow", "--json"]
    with subprocess.Popen(command, env=hub.environment, stdout=subprocess.PIPE) as following:
        try:
            entries = map(json.loads, following.stdout)
            next(each for each in entries if "serves as worker" in each["message"])
            hub.api.get(f"/sessions/{session}/prompts/crash/images/0")
            assert "a planted fault" in next(each for each in entries if each["level"] == "error")["error"]
            worker.restart()
            next(each for each in entries if f"pid {worker.process.pid}" in each["message"])
        finally:
            following.kill()
    shown = hub.cli("logs", "--host", "worker", "--level", "error").stdout
    assert "ERROR bus.actor" in shown and "INFO" not in shown
    worker.kill()
    assert "a planted fault" in worker.cli("logs").stdout
    assert "create_token" in worker.cli("audit").stdout
    file = worker.home / "logs" / "host.jsonl"
    assert file.stat().st_mode & 0o777 == 0o600 and "code=" not in file.read_text()
    assert "ERROR bus.actor" in worker.log.read_text()


def test_a_host_goes_on_when_its_logs_cannot_grow(stand_in_host):
    host, file = stand_in_host, stand_in_host.home / "logs" / "audit.jsonl"
    limits = resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (file.stat().st_size + 10, limits[1]))
    assert host.login_url()
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, limits)
    host.login_url()
    assert [entry["id"] for entry in host.get("/audit")["entries"]] == [1, 3]


def test_files_rotate_within_their_bound_and_pages_cross_them(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "FILE_BYTES", 200)
    for time in range(1, 101):
        (log := Lines(tmp_path / "log.jsonl", Entry, 3)).append(Entry(time=time))

    def read(**window):
        entries, more = log.read(Window(**window), lambda entry: entry.id % 2 == 0)
        return [entry.id for entry in entries], more

    assert [file.stat().st_size <= 200 for file in tmp_path.iterdir()] == [True] * 3
    assert read(after=80, limit=8) == (list(range(82, 98, 2)), True)
    assert read(before=98, limit=7) == (list(range(84, 98, 2)), True)
    assert read(since=97) == ([98, 100], False)
