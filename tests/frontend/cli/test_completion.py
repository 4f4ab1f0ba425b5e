import itertools
import os
import signal

from tests.support.host import OUTRIDER
from tests.support.screens import Command
from tests.support.waiting import until

HOSTILE = "$(touch planted) * \x1b]0;owned\x07"


class Bash(Command):
    """A real interactive bash, set up as the manual says."""

    def __init__(self, host):
        environment = {"PATH": f"{os.path.dirname(OUTRIDER)}:/usr/bin:/bin", "PS1": "> ", "INPUTRC": os.devnull}
        super().__init__(host, "--norc", environment={**environment, "TERM": "xterm"}, program="bash")
        self._attempts = itertools.count()
        self.type('eval "$(outrider completion bash)"; echo loaded$?\n')
        self.until_shown("loaded0")

    def after(self, typed):
        """Return the screen. Each mark is a new one, and is drawn only once Tab has done its work."""
        mark = f"%{next(self._attempts)}%"
        self.type(f"\x15\x0coutrider {typed}{mark}")
        self.until_shown(mark)
        return self.text().replace(mark, "%").strip()

    def completes(self, typed, line):
        """Tab offers nothing while a loaded host is slow, so it is pressed again, as a person would."""
        until(lambda: self.after(f"{typed}\t") == f"> outrider {line}%", self.text)


def test_bash_completes_from_the_running_host_and_is_quiet_without_one(fleet):
    hub = fleet.hub
    fleet.add("server")
    hub.run("demo", id="aaaa11111111", title="Fix the parser")
    hub.run("demo", id="aaaa22222222", title=HOSTILE)
    hub.cli("plugin", "new", "acme.hello")
    hub.cli("plugin", "install", "acme.hello", "--yes")
    job = hub.cli("job", "add", "--name", "nightly build", "--at", "5h", "true").stdout.strip()
    with Bash(hub) as bash:
        for typed, line in {
            "appr": "approve ",
            "job add --cr": "job add --cron ",
            "run dem": "run demo ",
            "run demo hi --host=se": "run demo hi --host=server ",
            "run demo hi --cwd ac": "run demo hi --cwd acme.hello/",
            "hosts drain s": "hosts drain server ",
            "plugin disable ac": "plugin disable acme.hello ",
            "job logs night": f"job logs {job} ",
            "log fix\\ th": "log aaaa11111111 ",
            "send '$(": "send 'aaaa22222222' ",
        }.items():
            bash.completes(typed, line)
        until(lambda: "aaaa11111111  Fix the parser" in bash.after("log aaaa\t\t"), bash.text)
        assert r"aaaa22222222  $(touch planted) * \x1b]0;owned\x07" in bash.text()
        assert b"\x1b]0;" not in bash.output
        assert not (hub.project / "planted").exists()

        hub.process.send_signal(signal.SIGSTOP)
        bash.completes("log aaaa1", "log aaaa1")
        hub.kill()
        bash.completes("log aaaa1", "log aaaa1")
