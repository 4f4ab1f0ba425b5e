import psutil

from tests.guard.rig import SPIN, crash_guard, guarded, guarded_host, hog, is_gone, keep_helper, pass_samples
from tests.support.push_service import PushService
from tests.support.waiting import until

NOTE_START = "import os, sys, time; print(os.getpid(), file=open(os.environ['OUTRIDER_RUN'] + '.starts', 'a'))\n"


def helper(host, name):
    return next((each for each in host.get("/guard")["helpers"] if each["name"] == name), {})


def until_parked(host, name):
    return until(lambda: (found := helper(host, name)).get("state") == "parked" and found)


def starts(host, name):
    path = host.home / "guard/helpers" / name / "run.starts"
    return list(map(int, path.read_text().split())) if path.exists() else []


def test_a_helper_is_adopted_after_crashes_of_ours_and_parked_after_five_of_its_own(tmp_path):
    with guarded_host(tmp_path) as host:
        for _ in range(2):
            keep_helper(host, "calm", f"{NOTE_START}time.sleep(40)")
        keep_helper(host, "frail", f"{NOTE_START}sys.exit('no port')")
        calm = psutil.Process(until(lambda: starts(host, "calm"))[0])
        crash_guard(host)
        host.restart()
        parked = until_parked(host, "frail")
        assert parked["reason"] == "Crash 5 of 5, with exit status 1. no port" and parked["restarts_at"] is None
        assert len(starts(host, "frail")) == 5
        assert starts(host, "calm") == [calm.pid] and helper(host, "calm")["usage"]["processes"] == 2

        calm.kill()
        again = psutil.Process(until(lambda: starts(host, "calm")[1:])[0])
        host.api.delete("/helpers/calm").raise_for_status()
        assert is_gone(again) and not (host.home / "guard/helpers/calm").exists()


def test_runaway_helpers_of_a_remote_host_are_parked_reach_the_inbox_and_are_unparked(fleet):
    limits = {"helper_memory_mb": 60, "helper_cpu_percent": 5, "helper_cpu_seconds": 0.5}
    hub, far = fleet.hub, guarded(fleet.prepare("far"), **limits)
    hub.enrol(far).start()
    hub.until_host("far")
    with PushService() as service:
        key = hub.api.put("/push", json=service.subscription).json()["key"]
        keep_helper(far, "hog", NOTE_START + hog(90))
        parked = until_parked(far, "hog")
        [note] = service.received(1, key)
    assert (note["title"], note["path"]) == ("hog", "inbox")
    assert "against a limit of 60" in parked["reason"] and parked["restarts_at"] - parked["since"] == 3_600_000
    keep_helper(far, "spinner", NOTE_START + SPIN)
    spinner = psutil.Process(until(lambda: starts(far, "spinner"))[0])
    assert "% CPU" in until_parked(far, "spinner")["reason"] and is_gone(spinner)

    far.restart()
    keep_helper(far, "hog", f"{NOTE_START}time.sleep(40)")
    pass_samples(far)
    assert len(starts(far, "hog")) == 1 and helper(far, "hog")["state"] == "parked"
    until(lambda: len(hub.get("/hosts")[1]["parked_helpers"]) == 2)
    assert "helper spinner" in hub.cli("inbox").stdout
    hub.cli("guard", "unpark", "--helper", "hog", "--host", "far")
    until(lambda: len(starts(far, "hog")) == 2 and len(hub.get("/hosts")[1]["parked_helpers"]) == 1)


def test_a_stopped_helper_gets_another_try_after_its_rest(tmp_path):
    with guarded_host(tmp_path, helper_memory_mb=60, helper_restart_seconds=0.3) as host:
        keep_helper(host, "hog", NOTE_START + hog(90))
        until(lambda: len(starts(host, "hog")) > 1)
        assert helper(host, "hog")["crashes"] == 0
