"""Faults at chosen moments, on the stand-in. The conformance suite kills the host under the real agents."""

import os
import random
import re
import signal
import sqlite3
import zlib
from contextlib import closing, suppress

import httpx
import psutil
import pytest

from tests.support.timeline_copy import TimelineCopy
from tests.support.waiting import PATIENCE, until


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def checksum(text):
    return f"{len(text)} {zlib.crc32(text.encode())}"


def numbers(text):
    return [int(number) for number in re.findall(r"<(\d+)@", text)]


def wait_for_file(name):
    return f"[time.sleep(0.01) for _ in iter(lambda: os.path.exists({name!r}), True)]"


def half_an_answer(host):
    """Return a session that has streamed 'one ', and adds 'two' once the file ``go`` exists."""
    session = host.run(
        "claude", f"python def pieces():\n yield 'one '\n {wait_for_file('go')}\n yield 'two'\nstream(pieces())"
    )
    host.until_said(session, "one ")
    return session


def tree(host, session):
    leader = psutil.Process(host.summary(session)["pid"])
    return [leader, *leader.children(recursive=True)]


def living(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


def die_during(host, moment, request):
    (host.home / "die-at").write_text(moment)
    with suppress(httpx.TransportError):  # a prompt is acknowledged before it is dispatched
        request()
    host.process.wait(PATIENCE)
    host.restart()


@pytest.mark.parametrize("mode", ["deltas", "records"])
def test_every_token_arrives_once_through_repeated_kills(host, mode):
    session = host.run("claude", f"{mode} 3000 1000 20")
    pid, copy, chance = host.summary(session)["pid"], TimelineCopy(session), random.Random(1)
    for seen in sorted(chance.sample(range(2500), 3)):
        with host.socket() as socket:
            copy.watch(socket).follow(socket, lambda: max(numbers("".join(copy.texts()[-1:])), default=0) >= seen)  # noqa: B023
        host.restart()
    with host.socket() as socket:
        copy.watch(socket).follow_turns(socket, 1)
    stored = host.items(session)
    assert numbers(" ".join(host.texts(session))) == list(range(3000))
    assert copy.in_order() == stored[-len(copy.items) :]
    assert host.summary(session)["pid"] == pid


@pytest.mark.parametrize("moment", ["after stage", "before _publish", "before dispatch", "after dispatch"])
def test_a_large_prompt_arrives_once_wherever_the_host_dies(host, moment):
    session, text = host.run("claude", "hello"), "é" * 4_000_000
    host.wait(session)
    until(lambda: not any(host.home.glob("runs/*/outbox/*")))
    pid = host.summary(session)["pid"]
    die_during(host, moment, lambda: host.send(session, text, id="large"))
    host.send(session, text, id="large")
    assert host.wait(session) == "idle"
    assert host.texts(session) == [checksum("hello"), checksum(text)]
    assert host.summary(session)["pid"] == pid


def test_a_prompt_that_the_agent_has_half_read_is_finished_without_the_host(host):
    session, text = host.run("claude", "hello"), "x" * 1_000_000
    host.wait(session)
    agent = tree(host, session)[1]
    agent.suspend()
    host.send(session, text)
    until(lambda: any(host.home.glob("runs/*/outbox/*.claimed")))
    host.kill()
    agent.resume()
    until(lambda: not any(host.home.glob("runs/*/outbox/*")))
    host.start()
    assert host.wait(session) == "idle"
    assert host.texts(session)[1:] == [checksum(text)]


def test_a_prompt_whose_delivery_is_unknown_is_shown_and_not_sent_again(host):
    session, text = host.run("claude", "hello"), "x" * 1_000_000
    host.wait(session)
    agent = tree(host, session)[1]
    agent.suspend()
    host.send(session, text)
    until(lambda: any(host.home.glob("runs/*/outbox/*.claimed")))
    agent.kill()
    assert host.wait(session) == "stopped"
    prompt = host.items(session, "user")[-1]
    assert (prompt["delivery"], prompt["text"]) == ("unknown", text)
    assert len(host.texts(session)) == 1


def test_a_prompt_that_dies_unread_in_the_pipe_is_not_shown_as_sent(host):
    session = host.run("claude", "hello")
    host.wait(session)
    agent = tree(host, session)[1]
    agent.suspend()
    host.send(session, "unread")
    until(lambda: not any(host.home.glob("runs/*/outbox/*")))
    agent.kill()
    assert host.wait(session) == "stopped"
    assert [item["delivery"] for item in host.items(session, "user")] == ["sent", "unknown"]


def test_a_prompt_that_never_left_goes_to_a_new_agent(host):
    session = host.run("claude", "hello")
    host.wait(session)
    until(lambda: not any(host.home.glob("runs/*/outbox/*")))
    processes = tree(host, session)
    (host.home / "die-at").write_text("before _publish")
    with pytest.raises(httpx.TransportError):
        host.send(session, "again")
    processes[1].kill()
    until(lambda: not living(processes))
    host.restart()
    assert host.wait(session) == "idle"
    assert host.texts(session, "user") == ["hello", "again"]
    assert host.texts(session) == [checksum("hello"), checksum("again")]


@pytest.mark.parametrize("moment", ["before start", "after start"])
def test_a_new_session_gets_one_agent_wherever_the_host_dies(host, moment):
    die_during(host, moment, lambda: host.run("claude", "hello", id="new"))
    assert host.run("claude", "hello", id="new") == "new"
    assert host.wait("new") == "idle"
    assert host.texts("new") == [checksum("hello")]
    assert [run.name for run in host.home.glob("runs/*")] == ["new.1"]


@pytest.mark.parametrize("moment", ["before end", "after end", "before discard"])
def test_a_close_is_finished_wherever_the_host_dies(host, moment):
    session = half_an_answer(host)
    processes = tree(host, session)
    die_during(host, moment, lambda: host.post(f"/sessions/{session}/close"))
    assert host.wait(session) == "stopped"
    assert not living(processes)
    until(lambda: not any(host.home.glob("runs/*")))


def test_a_normal_shutdown_leaves_the_agent_working_and_the_queue_runs_unasked(host):
    session = half_an_answer(host)
    host.send(session, "second")
    host.stop()
    (host.project / "go").touch()
    host.start()
    assert host.wait(session) == "idle"
    assert host.texts(session) == ["one two", checksum("second")]


def test_an_agent_that_died_meanwhile_is_stopped_and_resumes(host):
    session = half_an_answer(host)
    processes = tree(host, session)
    host.kill()
    os.killpg(processes[0].pid, signal.SIGKILL)
    until(lambda: not living(processes))
    host.start()
    assert host.wait(session) == "stopped"
    [partial] = host.items(session, "assistant")
    assert (partial["text"], partial["status"]) == ("one ", "interrupted")
    host.send(session, "again")
    assert host.wait(session) == "idle"
    assert host.texts(session)[-1] == checksum("again")


def test_a_crashed_session_actor_reattaches_and_its_neighbour_does_not_notice(host):
    sessions = [half_an_answer(host), half_an_answer(host)]
    pid = host.summary(sessions[0])["pid"]
    with host.socket() as first, host.socket() as second:
        watched = list(zip(map(TimelineCopy, sessions), (first, second), strict=True))
        for copy, socket in watched:
            copy.watch(socket).follow(socket, lambda: True)
        assert host.api.get(f"/sessions/{sessions[0]}/prompts/crash/images/0").json()["code"] == "crashed"
        (host.project / "go").touch()
        assert [copy.follow_turns(socket, 1).texts() for copy, socket in watched] == [["one two"]] * 2
    assert watched[1][0].snapshots == 1
    restarts = {actor["address"]: actor["restarts"] for actor in host.get("/actors")}
    assert [restarts[f"local/session/{session}"] for session in sessions] == [1, 0]
    assert host.summary(sessions[0])["pid"] == pid


def test_close_leaves_no_descendant(host):
    daemons = "env -i setsid -f sleep 600; (trap '' TERM; while :; do sleep 1; done) & sleep 600 &"
    session = host.run("claude", f"python os.system({daemons!r})")
    host.wait(session)
    processes = until(lambda: len(found := tree(host, session)) >= 6 and found)
    assert host.post(f"/sessions/{session}/close")["state"] == "stopped"
    assert not living(processes)
    until(lambda: "session" not in [actor["kind"] for actor in host.get("/actors")])


def test_a_second_host_on_the_same_home_is_refused(host):
    refused = host.cli("serve", "--listen", "127.0.0.1:0", status=1)
    assert f"pid {host.process.pid}" in refused.stderr
    assert host.cli_json("ls") == []


def test_a_journal_from_a_later_version_is_left_alone(host):
    host.stop()
    with closing(sqlite3.connect(host.home / "journal.db")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "format 99" in host.cli("serve", status=1).stderr


def test_the_saved_part_of_a_spool_is_freed(host):
    session = host.run("claude", "records 20000 0 1000")
    host.wait(session)
    [spool] = host.home.glob("runs/*/stdout")
    assert spool.stat().st_size > 20_000_000 > 4 * spool.stat().st_blocks * 512
    host.restart()
    assert numbers(" ".join(host.texts(session))) == list(range(20_000))
