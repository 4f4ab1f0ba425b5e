"""Shells on a real host, seen through the socket."""

from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.support.host import OUTRIDER
from tests.support.screens import Viewer
from tests.support.waiting import until
from wrappers.terminal import controls
from wrappers.terminal.scrollback import SEGMENT, SEGMENTS, segments


def test_a_shell_outlives_its_host_with_its_scrollback(shells):
    session = shells.run("shell", "x=$((6*7)); echo first$x")
    with Viewer(shells, session) as viewer:
        viewer.until_shown("first42")
        viewer.type("mkfifo gate; cat gate; echo meanwhile$x\r")
        until((shells.project / "gate").exists)
    shells.kill()
    (shells.project / "gate").write_text("")
    shells.start()
    with Viewer(shells, session, viewer.offset) as again:
        again.until_output(b"meanwhile42")
        assert (again.events, b"first42" in again.output) == ([], False)
        again.type("echo 終$x; exit 3\r")
        again.until_event("ended")
    assert shells.wait(session) == "stopped"
    assert shells.texts(session, "notice")[-1] == "The terminal ended. Its exit status was 3."
    with Viewer(shells, session) as late:
        late.until_event("ended")
        assert all(word.encode() in late.output for word in ("first42", "meanwhile42", "終42"))
    shells.send(session, "echo second$((1+1))")
    with Viewer(shells, session, late.offset) as resumed:
        resumed.until_output(b"second2")


def test_the_last_viewer_to_type_or_resize_sets_the_size(shells):
    session = shells.run("shell")
    with Viewer(shells, session, size=(90, 20)) as one, Viewer(shells, session, size=(50, 10)) as other:
        for number, viewer in enumerate((one, other)):  # attaching sets the size too, so let that pass
            viewer.until_event("fresh")
            viewer.type(f"echo here$((0+{number}))\r")
            viewer.until_output(b"here%d" % number)
        for viewer, size in ((one, b"20 90"), (other, b"10 50")):
            viewer.type("stty size\r")
            one.until_output(size)
            other.until_output(size)
        one.say("resize", size=(77, 11))
        one.type("stty size\r")
        other.until_output(b"11 77")
        one.say("resize", size=(0, 0))
        one.until_event("bad_request")


def test_a_flood_is_bounded_and_stop_ends_it(shells):
    session = shells.run("shell", r"printf '\033[?1049h\033[?1002h'; yes flood")
    folder = shells.home / "terminals" / session
    with Viewer(shells, session) as stalled:
        stalled.until_output(b"flood\r\nflood")
        until(lambda: segments(folder)[0] > stalled.offset + 4 * SEGMENT * SEGMENTS)
        shells.post(f"/sessions/{session}/stop")
        until(lambda: not _runs(shells, session, "yes"))
        stalled.type("echo calm$((1+1))\r")
        stalled.until_output(b"calm2")
        assert stalled.events.count("fresh") >= 2
        assert len(stalled.output) < stalled.offset / 2
    assert sum(file.stat().st_size for file in folder.iterdir()) < 1.5 * SEGMENT * SEGMENTS
    with Viewer(shells, session) as late:
        late.until_output(b"flood")
        assert late.output.startswith(b"\x1b[?1049h\x1b[?1002h")


def test_ctrl_c_passes_input_that_the_program_does_not_read(shells):
    session = shells.run("shell", "stty -icanon -echo; echo deaf$((1+1)); sleep 600")
    with Viewer(shells, session) as viewer:
        viewer.until_output(b"deaf2")
        until(lambda: _runs(shells, session, "sleep"))
        viewer.type("x" * 255 * 200)
        viewer.type("\x03")
        until(lambda: not _runs(shells, session, "sleep"))


def test_keys_that_come_twice_are_typed_once(shells):
    session = shells.run("shell", "echo ready$((1+1))")
    with Viewer(shells, session) as viewer:
        viewer.until_output(b"ready2")
        for offset, keys in ((0, b"echo a"), (0, b"echo a"), (0, b"echo ab"), (7, b"c$((1+1))\r")):
            controls.send(shells.home / "terminals" / session, list(controls.key_records(7, offset, keys)))
        viewer.until_shown("\nabc2")


def test_a_query_is_answered_once_and_never_from_a_replay(shells):
    ask = r"stty -icanon -echo; printf '\033[6n'; read -d R at; stty sane; echo at=${at#*[}"
    session = shells.run("shell", ask)
    until(lambda: any(b"at=1;1" in file.read_bytes() for file in shells.home.glob(f"terminals/{session}/0")))
    with Viewer(shells, session) as watching, Viewer(shells, session) as typing:
        for viewer in (watching, typing):
            viewer.until_output(b"at=1;1")
            assert b"\x1b[6n" not in viewer.output
        typing.type(r"printf '\033[5n'; echo asked$((1+1))" + "\r")
        for viewer in (watching, typing):
            viewer.until_output(b"asked2")
        assert (b"\x1b[5n" in typing.output, b"\x1b[5n" in watching.output) == (True, False)


def test_a_full_screen_program_redraws_for_a_new_viewer(shells):
    program = r"""printf '\033[?1049h'; sh -c 'trap "echo redrawn\$((1+1))" WINCH; echo up$((1+1)); while :; do sleep .05; done'"""  # noqa: E501
    session = shells.run("shell", program)
    with Viewer(shells, session, size=None) as viewer:
        viewer.until_output(b"up2")
        with Viewer(shells, session):
            viewer.until_output(b"redrawn2")
    tree = _tree(shells, session)
    shells.post(f"/sessions/{session}/close")
    assert not psutil.wait_procs(tree, 10)[1]


def test_a_shell_cannot_drive_its_host(shells):
    session = shells.run("shell", f"{OUTRIDER} run shell --detach; echo status=$?")
    with Viewer(shells, session) as viewer:
        viewer.until_output(b"status=1")


def test_what_a_mode_cannot_do_is_refused(shells):
    def refusal(harness, **fields):
        body = {"harness": harness, "cwd": str(shells.project), **fields}
        return shells.api.post("/sessions", json=body).json()["reason"]

    assert refusal("shell", mode="chat") == "Shell has no chat mode."
    assert refusal("demo", mode="terminal") == "Demo (scripted) has no terminal mode."
    assert "takes no model" in refusal("shell", model="any")
    assert "no NUL" in refusal("shell", prompt={"text": "a\0b"})
    with pytest.raises(InvalidStatus, match="409"):
        Viewer(shells, shells.run("demo"))


def test_a_terminal_on_another_host_outlives_both_hosts(fleet):
    far = fleet.add("far")
    session = fleet.run(far, "x=$((6*7)); echo far$x", harness="shell")
    with Viewer(fleet.hub, session) as viewer:
        viewer.until_output(b"far42")
        far.restart()
        fleet.hub.restart().until_host("far")
    until(lambda: fleet.hub.api.get(f"/sessions/{session}").json().get("state") == "running")
    with Viewer(fleet.hub, session, size=(66, 12)) as viewer:
        viewer.type("echo still$x; stty size; exit\r")
        viewer.until_event("ended")
        assert all(word in viewer.output for word in (b"far42", b"still42", b"12 66"))


def _tree(host, session):
    return psutil.Process(host.summary(session)["pid"]).children(recursive=True)


def _runs(host, session, name):
    for process in _tree(host, session):
        with suppress(psutil.NoSuchProcess):
            if process.name() == name:
                return True
    return False
