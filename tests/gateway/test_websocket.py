import json

import psutil
import pytest

from tests.support.timeline_copy import TimelineCopy


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_a_cursor_resumes_without_a_snapshot_and_a_wrong_one_gets_one(host):
    session = host.run("claude", "hello")
    copy = TimelineCopy(session)
    with host.socket() as socket:
        copy.watch(socket).follow_turns(socket, 1)
    host.send(session, "deltas 20 0 10")
    host.wait(session)
    with host.socket() as socket:
        copy.watch(socket).follow_turns(socket, 2)
        assert (copy.snapshots, copy.in_order()) == (1, host.items(session))
        copy.cursor["seq"] += 1
        copy.watch(socket).follow(socket, lambda: copy.snapshots == 2)


def test_a_watch_outlasts_the_close_and_the_resume_of_its_session(host):
    session = host.run("claude", "hello")
    with host.socket() as socket:
        copy = TimelineCopy(session).watch(socket).follow_turns(socket, 1)
        host.post(f"/sessions/{session}/close")
        host.send(session, "again")
        copy.follow_turns(socket, 2)
    assert (copy.snapshots, copy.in_order()) == (1, host.items(session))


def test_a_stalled_client_slows_nobody_holds_little_memory_and_gets_a_snapshot(host):
    session = host.run("claude", "records 1000 0 10000")
    host.wait(session)
    with host.socket(max_queue=1) as stalled, host.socket() as brisk:
        slow = TimelineCopy(session).watch(stalled).follow(stalled, lambda: True)
        fast = TimelineCopy(session).watch(brisk)
        before = psutil.Process(host.process.pid).memory_info().rss
        host.send(session, "records 15000 0 10000")
        fast.follow_turns(brisk, 2)
        assert psutil.Process(host.process.pid).memory_info().rss - before < 60 * 2**20  # of 150 MB written
        slow.follow_turns(stalled, 2)
    assert slow.snapshots > 1
    assert slow.in_order()[-50:] == fast.in_order()[-50:]


def test_the_list_comes_whole_and_then_by_changes(host):
    first = host.run("claude", "hello")
    host.wait(first)
    with host.socket() as socket:
        socket.send('{"type":"watch_list"}')
        frame = json.loads(socket.recv(30))
        assert (frame["whole"], [session["id"] for session in frame["sessions"]]) == (True, [first])
        second = host.run("claude", "hello")
        frame = json.loads(socket.recv(30))
        assert (frame["whole"], [session["id"] for session in frame["sessions"]]) == (False, [second])


def test_a_bad_frame_is_refused_and_the_socket_stays_usable(host):
    with host.socket() as socket:
        for frame, code in [
            ("{", "bad_request"),
            ('{"type":"x"}', "bad_request"),
            ('{"type":"watch","session":"x"}', "not_found"),
        ]:
            socket.send(frame)
            assert json.loads(socket.recv(30))["code"] == code
