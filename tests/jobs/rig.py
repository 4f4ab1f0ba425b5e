import json
import time

from tests.support.waiting import until

WAIT_FOR_GO = "until [ -e go ]; do sleep 0.02; done"


def add(host, command=None, on=None, **plan):
    folder = {} if "session" in plan else {"cwd": str((on or host).project)}
    return host.post("/jobs", host=on and on.name, plan={"command": command, **folder, **plan})["id"]


def ended(host, job, number=1):
    """Return the run with this number, once it has ended."""

    def runs():
        return host.get(f"/jobs/{job}")["runs"]

    return until(lambda: [run for run in runs() if run["number"] == number and run["outcome"]], runs)[0]


def output(host, job, **query):
    return host.get(f"/jobs/{job}/log", **query)["text"]


def fail_until_parked(host, job):
    while host.get(f"/jobs/{job}")["state"] != "parked":
        ended(host, job, host.post(f"/jobs/{job}", action="run")["runs"][0]["number"])


def make_due(host, job, seconds_ago):
    """While the host is down, as if that much time had passed since the job's due time."""
    path = host.home / "jobs" / "records" / f"{job}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"next_at": round((time.time() - seconds_ago) * 1000)}))
