import shlex
import subprocess

import psutil

from tests.guard.rig import (
    PYTHON,
    SPIN,
    configure,
    crash_guard,
    guarded,
    guarded_host,
    hog,
    is_gone,
    notices,
    pass_samples,
    pretend_machine,
    reading,
    runs,
)
from tests.support.host import Host
from tests.support.waiting import until


def until_stopped(host, session):
    until(lambda: host.summary(session)["state"] == "stopped", lambda: host.items(session))


def test_a_hog_on_a_remote_host_is_stopped_then_parked_and_resumes(fleet):
    hub, far = fleet.hub, guarded(fleet.prepare("far"), session_memory_mb=60)
    hub.enrol(far).start()
    hub.until_host("far")
    session = fleet.run(far, runs(f"import os, time\nwhile not os.path.exists('go'): time.sleep(0.01)\n{hog(90)}"))
    hub.send(session, "queued")
    (far.project / "go").touch()
    until_stopped(hub, session)
    [said] = notices(hub, session, "guard_stopped")
    assert "MB of memory, against a limit of 60" in said
    [entry] = hub.get("/inbox")
    assert entry["kind"] == "guard" and said in entry["preview"]
    assert [each["paused"] for each in hub.summary(session)["queue"]] == [True]
    assert hub.get(f"/sessions/{session}/guard/history") and hub.get("/guard/history", host="far")

    for _ in range(2):
        hub.send(session, runs(hog(90)))
        until_stopped(hub, session)
    assert notices(hub, session, "guard_parked")
    assert hub.cli_json("guard", "limits", session, "memory_mb=500")["effective"]["memory_mb"] == 500
    far.restart()
    until_stopped(hub, session)
    assert hub.api.post(f"/sessions/{session}/prompts", json={"text": "hello"}).json()["code"] == "parked"

    hub.cli("guard", "unpark", session)
    hub.send(session, runs(hog(90)))
    until(lambda: (found := reading(far, session)) and found["usage"]["memory_mb"] > 90)
    pass_samples(far)
    assert hub.summary(session)["state"] == "running" and len(hub.items(session, "user")) == 4
    assert session in hub.cli("guard", "--host", "far").stdout


def test_an_orphan_is_found_after_a_crash_and_a_bystander_is_left_alone(tmp_path):
    with guarded_host(tmp_path, session_memory_mb=60) as host, subprocess.Popen([*PYTHON, hog(90)]) as bystander:
        try:
            neighbour = host.run("claude", "hello")
            crash_guard(host)
            escape = "import os, time\nif os.fork(): os._exit(0)\nos.setsid()\n"
            escape += "print(os.getpid(), file=open('pid', 'w'))"
            wait = "while not os.path.exists('go'): time.sleep(0.01)"
            command = ["env", "-i", *PYTHON, f"{escape}\n{wait}\n{hog(90)}"]
            session = host.run("claude", f"python import subprocess; subprocess.run({command!r})")
            assert host.wait(session) == "idle"
            pid = host.project / "pid"
            orphan = psutil.Process(int(until(lambda: pid.exists() and pid.read_text())))
            host.restart()
            (host.project / "go").touch()
            until_stopped(host, session)
            assert is_gone(orphan) and notices(host, session, "guard_stopped")
            assert bystander.poll() is None and host.wait(neighbour) == "idle"
        finally:
            bystander.kill()


def test_the_tree_of_a_stuck_session_is_stopped_all_the_same(tmp_path):
    with guarded_host(tmp_path, session_memory_mb=60) as host:
        session = host.run("claude", "hello")
        host.wait(session)
        [agent] = psutil.Process(host.summary(session)["pid"]).children()
        (host.home / "hold-session").touch()
        host.send(session, f"python {hog(90)}")
        until(lambda: is_gone(agent))
        (host.home / "hold-session").unlink()
        until_stopped(host, session)
        assert notices(host, session, "guard_stopped")


def test_by_default_cpu_only_warns_once_and_memory_counts_when_the_host_is_short(tmp_path):
    with guarded_host(tmp_path, session_cpu_percent=5, session_cpu_seconds=0) as host:
        small, large = host.run("claude", runs(hog(20))), host.run("claude", runs(hog(150)))
        until(lambda: (found := reading(host, large)) and found["usage"]["memory_mb"] > 150)
        spinner = host.run("claude", runs(SPIN))
        until(lambda: notices(host, spinner, "guard_warning"))
        crash_guard(host)
        pass_samples(host, 5)
        assert len(notices(host, spinner, "guard_warning")) == 1
        assert host.summary(spinner)["state"] == host.summary(large)["state"] == "running"
        host.post(f"/sessions/{spinner}/close")

        pretend_machine(host, memory_mb=600, memory_free_mb=10)
        until_stopped(host, large)
        assert "the host has 10 of 600 MB left" in notices(host, large, "guard_stopped")[0]
        pass_samples(host)
        assert host.summary(small)["state"] == "running"


def test_shared_pages_count_once_and_too_many_processes_or_files_stop_a_tree(tmp_path):
    with guarded_host(tmp_path, session_memory_mb=150, session_processes=20, session_open_files=200) as host:
        forks = "import os, time; held = b'x' * (50 << 20); os.fork(); os.fork(); time.sleep(40)"
        shared = host.run("claude", runs(forks))
        many = host.run("claude", runs("import os; os.system('sleep 40 & ' * 25 + 'wait')"))
        files = host.run("claude", runs("import time; held = [open('/dev/null') for _ in range(250)]; time.sleep(40)"))
        for session, limit in ((many, "processes, against a limit of 20"), (files, "files, against a limit of 200")):
            until_stopped(host, session)
            assert limit in notices(host, session, "guard_stopped")[0]
        until(lambda: (found := reading(host, shared)) and found["usage"]["memory_mb"] > 200)
        pass_samples(host)
        assert host.summary(shared)["state"] == "running"


def test_a_flood_is_suspended_until_it_is_read_and_never_stays_so(tmp_path):
    with guarded_host(tmp_path, session_spool_mb=8) as host:
        session = host.run("claude", "hello")
        host.wait(session)
        [agent] = psutil.Process(host.summary(session)["pid"]).children()

        def flood():
            (host.home / "hold-reader").touch()
            host.send(session, "records 200 0 100000")
            until(lambda: agent.status() == psutil.STATUS_STOPPED)

        flood()
        assert reading(host, session)["suspended"]
        [first] = [child for child in psutil.Process(host.process.pid).children() if "-m" in child.cmdline()]
        crash_guard(host)
        until(lambda: is_gone(first))
        until(lambda: agent.status() == psutil.STATUS_STOPPED)
        host.kill()
        until(lambda: agent.status() != psutil.STATUS_STOPPED)

        host.start()
        until(lambda: agent.status() == psutil.STATUS_STOPPED)
        (host.home / "hold-reader").unlink()
        assert host.wait(session) == "idle" and len(host.texts(session)) == 201
        assert len(notices(host, session, "guard_suspended")) == 1

        flood()
        [suspender] = [child for child in psutil.Process(host.process.pid).children() if "-m" in child.cmdline()]
        suspender.kill()
        host.kill()
        configure(host, session_spool_mb=0).start()
        until(lambda: agent.status() != psutil.STATUS_STOPPED)
        host.api.put(f"/sessions/{session}/guard", json={"spool_mb": 8}).raise_for_status()
        pretend_machine(host, disk_free_mb=900)
        until_stopped(host, session)
        assert "900 MB of disk left" in notices(host, session, "guard_stopped")[0]


def test_a_hog_in_a_real_agents_shell_tool_is_stopped(tmp_path, environment):
    with configure(Host(tmp_path, environment), sample_seconds=0.2) as host:
        session = host.run("claude", f"[[run {shlex.join([*PYTHON, hog(300)])}]]")
        assert host.wait(session) == "requires_action"
        pass_samples(host, 1)
        limit = round(reading(host, session)["usage"]["memory_mb"]) + 150
        host.cli("guard", "limits", session, f"memory_mb={limit}")
        host.cli("approve", session)
        until_stopped(host, session)
        assert notices(host, session, "guard_stopped")
        host.cli("guard", "limits", session, "memory_mb=default")
        host.send(session, "[[say back again]]")
        host.until_said(session, "back again")


def test_a_terminal_is_guarded_and_short_lived_children_count_as_cpu(tmp_path):
    with guarded_host(tmp_path, sample_seconds=0.25, session_memory_mb=100) as host:
        busy = host.run("claude", runs("import os\nfor _ in range(9000): os.system('exit')"))
        until(lambda: any(each["cpu_percent"] > 20 for each in host.get(f"/sessions/{busy}/guard/history")))
        host.post(f"/sessions/{busy}/close")
        shell = host.run("shell", shlex.join([*PYTHON, hog(150)]))
        until_stopped(host, shell)
        assert notices(host, shell, "guard_stopped")
        assert "no limit 'memory'" in host.cli("guard", "limits", shell, "memory=1", status=2).stderr
