import re
import shlex
import time

import psutil

from actors.jobs.store import KEPT_OUTPUT
from tests.guard.rig import PYTHON, guarded_host, hog, is_gone
from tests.jobs.rig import WAIT_FOR_GO, add, ended, fail_until_parked, make_due, output
from tests.support.host import OUTRIDER
from tests.support.push_service import PushService
from tests.support.waiting import until

YEARLY = {"cron": "0 0 1 1 *"}


def test_the_command_line_adds_follows_and_manages_jobs(stand_in_host):
    host = stand_in_host
    job = host.cli("job", "add", "--name", "greet", r"cat; echo hé; printf '\033[2J' >&2; exit 3").stdout.strip()
    followed = host.cli("job", "logs", "greet", "--follow", status=1)
    assert (followed.stdout, "exit status was 3" in followed.stderr) == ("hé\n\\x1b[2J", True)
    assert "Its exit status was 3." in host.cli("job", "show", job[:6]).stdout

    added = host.cli("job", "add", "--cron", "0 3 1 1 *", "--zone", "Asia/Tokyo", "--", "echo", "a  b")
    nightly = host.cli_json("job", "show", added.stdout.strip())
    assert time.gmtime(nightly["next_at"] / 1000)[1:4] == (12, 31, 18)
    assert host.cli("job", "pause", nightly["id"]).stdout == "paused\n"
    host.post(f"/jobs/{nightly['id']}", action="run")
    assert (ended(host, nightly["id"])["outcome"], output(host, nightly["id"])) == ("succeeded", "a  b\n")
    assert host.post(f"/jobs/{nightly['id']}", action="resume")["next_at"] == nightly["next_at"]
    host.cli("job", "remove", "greet")
    assert "0 3 1 1 * (Asia/Tokyo)" in (listed := host.cli("job").stdout) and "greet" not in listed
    assert not (host.home / "jobs" / "logs" / job).exists()

    for plan, reason in (
        ({"command": " ", "cwd": "/"}, "either a command or a prompt"),
        ({"command": "true", "cwd": str(host.project / "none")}, "There is no folder"),
        ({"prompt": "Hi", "cwd": "/"}, "either a session or a harness"),
        ({"prompt": "Hi", "cwd": "/", "harness": "shell"}, "no chat mode"),
        ({"prompt": "Hi", "cwd": "/", "harness": "demo", "schedule": {"cron": "* * * * *"}}, "every 15 minutes"),
    ):
        assert reason in host.api.post("/jobs", json={"plan": plan}).json()["reason"]


def test_a_parked_job_is_pushed_once_and_a_success_clears_the_count(stand_in_host):
    host = stand_in_host
    with PushService() as service:
        key = host.api.put("/push", json=service.subscription).json()["key"]
        job = add(host, "test -e fine && rm fine", name="flaky", schedule=YEARLY)
        ended(host, job, host.post(f"/jobs/{job}", action="run")["runs"][0]["number"])
        (host.project / "fine").touch()
        fail_until_parked(host, job)
        assert len(host.get(f"/jobs/{job}")["runs"]) == 8
        service.received(1, key)
        host.restart()
        fail_until_parked(host, add(host, "false", name="doomed", schedule=YEARLY))
        assert [(each["title"], each["path"]) for each in service.received(2, key)] == [
            ("flaky", "inbox"),
            ("doomed", "inbox"),
        ]


def test_a_run_is_bounded_in_time_memory_output_and_rights(tmp_path):
    with guarded_host(tmp_path, session_memory_mb=60) as host:
        later = add(host, "true", schedule={"at": (due := round(time.time() * 1000) + 700)})
        slow = add(host, "sleep 40 & echo $!; wait", timeout=1)
        greedy = add(host, shlex.join([*PYTHON, hog(90)]))
        loud = add(host, "seq 200000")
        nosy = add(host, f"{OUTRIDER} ls")
        endless = add(host, "sleep 40")

        until(lambda: endless in host.get("/guard")["jobs"])
        assert endless in host.cli("guard").stdout
        assert re.search(r'tree_processes\{group="jobs".*\} [1-9]', host.api.get("/metrics").text)
        assert host.api.post(f"/jobs/{endless}", json={"action": "run"}).json()["code"] == "job_runs"
        assert host.post(f"/jobs/{endless}", action="stop")["runs"][0]["outcome"] == "stopped"
        assert ended(host, later)["started"] >= due
        assert ended(host, slow)["outcome"] == "timed_out"
        assert not psutil.pid_exists(pid := int(output(host, slow))) or is_gone(psutil.Process(pid))
        assert "against a limit of 60" in ended(host, greedy)["reason"]
        assert ended(host, loud)["output"] > 1_000_000
        assert (len(output(host, loud)), output(host, loud, tail=7)) == (KEPT_OUTPUT, "200000\n")
        assert ended(host, nosy)["outcome"] == "failed" and "for the person to do" in output(host, nosy)
        assert not list((host.home / "jobs" / "runs").iterdir())


def test_remote_jobs_outlive_their_host_catch_up_once_and_never_overlap(fleet):
    hub, far = fleet.hub, fleet.add("far")
    lasting = add(hub, f"echo once; {WAIT_FOR_GO}; echo after; exit 7", far, schedule=YEARLY)
    missed = add(hub, "echo ran >> count", far, schedule=YEARLY)
    failing = add(hub, "false", far, name="doomed", schedule=YEARLY)
    fail_until_parked(hub, failing)
    prompting = add(hub, on=far, prompt="[[say Done afar]]", harness="demo", schedule=YEARLY)
    assert [run["outcome"] for run in hub.get(f"/jobs/{failing}")["runs"]] == ["failed"] * 6
    hub.post(f"/jobs/{lasting}", action="run")
    until(lambda: output(hub, lasting) == "once\n")

    far.kill()
    hub.until_host("far", "unreachable")
    assert [each["host"] for each in hub.get("/jobs")["silent"]] == ["far"]
    make_due(far, lasting, 1)
    make_due(far, missed, 3 * 366 * 86_400)
    make_due(far, failing, 1)
    make_due(far, prompting, 1)
    (far.project / "go").touch()
    until(lambda: list(far.home.glob("jobs/runs/*/exit")))
    hub.restart()
    far.start()
    hub.until_host("far")

    run = ended(hub, lasting)
    assert (run["exit_status"], run["overran"], output(hub, lasting)) == (7, True, "once\nafter\n")
    assert ended(hub, missed)["cause"] == "catch_up"
    assert (ended(hub, prompting)["outcome"], output(hub, prompting)) == ("succeeded", "Done afar\n")
    assert [(job["state"], job["runs"][0]["number"]) for job in hub.get("/jobs")["jobs"]] == [
        ("waiting", 1),
        ("parked", 6),
        ("waiting", 1),
        ("waiting", 1),
    ]
    assert (far.project / "count").read_text() == "ran\n"
    until(lambda: hub.get("/hosts")[1]["parked_jobs"])
    assert "job doomed Parked. 6 failures in a row" in " ".join(hub.cli("inbox").stdout.split())
    assert hub.cli("job", "--host", "far", "resume", "doomed").stdout == "waiting\n"
    until(lambda: not hub.get("/hosts")[1]["parked_jobs"])
