"""``outrider attach``, in a real pseudo-terminal."""

from tests.support.screens import Command


def test_attach_types_resizes_reconnects_and_detaches(shells):
    with Command(shells, "run", "shell", "--title", "mine") as command:
        command.until_shown("Ctrl-] detaches")
        command.until_shown("project")
        command.type("x=$((6*7)); echo got$x\r")
        command.until_shown("got42")
        shells.kill()
        command.until_shown("reconnecting")
        shells.start()
        command.until_gone("reconnecting")
        command.until_shown("got42")
        command.resize(70, 20)
        command.type(
            "printf '\\033[?1049h\\033[?1002h'; until [ \"$(stty size)\" = '20 70' ]; do :; done; echo fits$x\r"
        )
        command.until_shown("fits42")
        command.type("\x1d")
        assert command.finish() == 0
        assert b"\x1b[?1049l\x1b[?1002l" in command.output.rpartition(b"fits42")[2]
    assert shells.summary("mine")["state"] == "running"

    with Command(shells, "attach", "mine") as command:
        command.until_shown("fits42")
        command.process.terminate()
        assert command.finish() == 0


def test_attach_resumes_over_the_network_and_ends_with_the_program(shells):
    session = shells.cli("run", "shell", "echo before$((1+1)); exit", "--detach").stdout.strip()
    assert shells.cli("wait", session).stdout == "stopped\n"
    assert "needs a terminal" in shells.cli("attach", session, status=1).stderr
    with Command(shells, "attach", session, "--url", shells.url, environment={"OUTRIDER_TOKEN": shells.token}) as far:
        far.until_shown("before2")
        far.type("exit 5\r")
        assert far.finish() == 0
        assert "Its exit status was 5." in far.text()
