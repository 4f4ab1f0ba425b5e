"""An operator finds and mends what is stuck on another host, from the command line."""

import json
import os
import pty
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import takewhile

import pyte

from tests.actors.test_durability import checksum, half_an_answer
from tests.jobs.rig import add, ended, fail_until_parked
from tests.support.host import OUTRIDER
from tests.support.waiting import until


@contextmanager
def running(host, *arguments, stdout=subprocess.PIPE):
    environment = host.environment | {"TERM": "xterm", "COLUMNS": "160", "LINES": "24"}
    options = {"env": environment, "stdout": stdout, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([OUTRIDER, *arguments], **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def screen_of_top(host):
    screen, (ours, theirs) = pyte.Screen(160, 24), pty.openpty()
    stream = pyte.ByteStream(screen)
    with running(host, "top", stdout=theirs):
        while not screen.display[10].strip():
            stream.feed(os.read(ours, 65_536))
    os.close(ours)
    os.close(theirs)
    return screen.display


def test_a_stuck_actor_and_a_hung_host_are_diagnosed_and_the_actor_restarted(fleet):
    hub, far, hung = fleet.hub, fleet.add("far"), fleet.add("hung")
    session = half_an_answer(far)
    address = f"far/session/{session}"
    until(lambda: session in [each["id"] for each in hub.get("/sessions")])
    pid = hub.summary(session)["pid"]
    with ThreadPoolExecutor() as pool:
        wedged = pool.submit(hub.api.get, f"/sessions/{session}/prompts/wedge/images/0")
        until(lambda: hub.get("/actors/detail", address=address)["actor"]["in_hand"] == "ReadImage")
        sent = pool.submit(hub.send, session, "private words")
        (far.project / "go").touch()

        pool.submit(hub.api.get, "/folders", params={"host": "hung", "prefix": "wedge-loop"})
        until(lambda: hub.get("/actors/tree", host="hung")[0]["problem"])
        assert "in wedged" in hung.cli("actors", status=1).stderr
        hung.kill()
        hub.until_host("hung", "unreachable")

        listed = hub.cli("actors")
        assert f"{address} is stuck in ReadImage for " in listed.stdout
        assert "hung did not answer" in listed.stderr
        assert {actor["address"].partition("/")[0] for actor in hub.cli_json("actors")} == {"hub", "far"}
        assert screen_of_top(hub)[5].split()[:3] == [address, "session", "STUCK"]
        shown = hub.cli("actors", "show", address).stdout
        assert ("in wedged" in shown, "Send  from hub/gateway" in shown, "private" in shown) == (True, True, False)
        assert "private words" in hub.cli("actors", "show", address, "--contents").stdout

        hub.cli("actors", "restart", address)
        (far.home / "unwedge").touch()
        assert wedged.result().json()["code"] == "outcome_unknown"
        sent.result()
    until(lambda: hub.texts(session) == ["one two", checksum("private words")], lambda: hub.texts(session))
    assert hub.texts(session, "user")[1:] == ["private words"]
    assert hub.summary(session)["pid"] == pid
    assert "in wedged" in hub.get("/actors/detail", address=address)["traceback"]


def test_a_trace_follows_a_command_across_hosts_and_a_tap_keeps_secrets(fleet):
    hub, far = fleet.hub, fleet.add("far")
    attempts = f"say(os.popen('({OUTRIDER} tap; {OUTRIDER} actors restart far/journal) 2>&1').read())"
    session = fleet.run(far, f"python emit(type='novel'); {attempts}")
    hub.wait(session)
    assert hub.texts(session)[0].count("This is for the person to do.") == 2
    with running(hub, "tap", "--contents", "--json") as tap:
        assert {tap.stderr.readline() for _ in range(2)} == {"Tapping hub.\n", "Tapping far.\n"}
        code = hub.post("/invitations")["code"]
        hub.send(session, "hello")
        seen, steps = [], set()
        while (
            not {("Send", f"far/session/{session}"), ("Checkpoint", "far/journal"), ("Reply", "hub/gateway")} <= steps
        ):
            seen.append(json.loads(tap.stdout.readline()))
            traces = [each["trace"] for each in seen if each["kind"] == "Send"]
            steps = {(each["kind"], each["to"]) for each in seen if each["trace"] in traces}
    assert (len(traces[0]), "hello" in str(seen), code in str(seen)) == (12, True, False)
    assert [each["trace"] in traces for each in seen if each["kind"] == "Invite"] == [False]
    assert "ReadTap" not in str(seen)

    hub.api.get("/actors", params={"host": "nowhere"})
    here, there = hub.cli_json("top")
    assert {"kind": "ListActors", "reason": "no_host", "count": 1} in here["dead_letters"]
    assert there["unknown_records"] == [{"harness": "claude", "name": "novel", "count": 1, "sessions": 1}]
    assert "malformed" in hub.cli("tap", "x" * 300, status=1).stderr


def test_a_tap_shows_nothing_of_a_jobs_command_or_output(stand_in_host):
    host = stand_in_host
    session = host.run("claude", "hello")
    host.wait(session)
    with ThreadPoolExecutor() as pool, running(host, "tap", "--contents", "--json") as tap:
        tap.stderr.readline()
        seen = pool.submit(lambda: list(takewhile(lambda line: "the end" not in line, tap.stdout)))
        call = pool.submit(host.post, f"/sessions/{session}/tools", tool="job", arguments={"command": "echo sesame"})
        until(lambda: host.summary(session)["requests"])
        host.post(f"/sessions/{session}/answer", decision="once")
        call.result()
        until(lambda: "sesame" in host.texts(session, "user")[-1])
        ended(host, job := add(host, "false sesame"))
        fail_until_parked(host, job)
        until(lambda: host.get("/hosts")[0]["parked_jobs"])
        host.send(session, "the end")
        assert {"OpenApproval", "Notify", "ReportParkedJobs"} <= {json.loads(line)["kind"] for line in seen.result()}
    assert {json.loads(line)["kind"] for line in seen.result() if "sesame" in line} == set()
