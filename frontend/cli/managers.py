"""The service managers: what file each wants, and how it is told to start and stop."""

import os
import plistlib
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from platformdirs.unix import Unix

from frontend.cli.api import Failure
from gateway.home import HOME_VARIABLE, Home


@dataclass(frozen=True)
class Job:
    """A host to run. It prints a login link on standard output, so that must never reach a log."""

    command: list[str]
    home: Home
    path: str

    @property
    def environment(self) -> dict[str, str]:
        return {"PATH": self.path, HOME_VARIABLE: str(self.home.path)}

    @property
    def log(self) -> Path:
        """For standard error, where there is no journal."""
        return self.home.output


class Manager(ABC):
    file: Path
    probe: tuple[str, ...]
    """A command that succeeds if this manager runs for this person."""

    @abstractmethod
    def describe(self, job: Job) -> str: ...

    @abstractmethod
    def mention(self, home: Home) -> str:
        """What the file contains if it is for this home."""

    @abstractmethod
    def logs(self, job: Job) -> str: ...

    @abstractmethod
    def start(self) -> None:
        """Now, and at every login."""

    @abstractmethod
    def remove(self) -> None:
        """Stop the host, and delete the file."""


UNIT = """\
[Unit]
Description=Outrider
StartLimitIntervalSec=0

[Service]
# Through sh, because systemd refuses a program with a quote or a backslash in its path.
ExecStart=/bin/sh -c 'exec "$$@"' outrider {command}
Environment={environment}
Restart=on-failure
RestartSec=2
# Agents stay in this unit's control group. They must outlive the host, and it must outlive one that runs out of memory.
KillMode=process
OOMPolicy=continue
# A login link is printed there.
StandardOutput=null
StandardError=journal
SyslogIdentifier=outrider

[Install]
WantedBy=default.target
"""


class Systemd(Manager):
    SYSTEMCTL = ("systemctl", "--user")
    probe = (*SYSTEMCTL, "show-environment")

    def __init__(self) -> None:
        self.file = Unix().user_config_path / "systemd" / "user" / "outrider.service"

    def describe(self, job: Job) -> str:
        return UNIT.format(
            command=" ".join(_quoted(word).replace("$", "$$") for word in job.command),
            environment=" ".join(_quoted(f"{name}={value}") for name, value in job.environment.items()),
        )

    def mention(self, home: Home) -> str:
        return _quoted(f"{HOME_VARIABLE}={home.path}")

    def logs(self, job: Job) -> str:
        return "`journalctl --user -u outrider`"

    def start(self) -> None:
        call(*self.SYSTEMCTL, "enable", "--now", self.file.name)

    def remove(self) -> None:
        call(*self.SYSTEMCTL, "disable", "--now", self.file.name)
        self.file.unlink()
        call(*self.SYSTEMCTL, "daemon-reload")


class Launchd(Manager):
    LABEL = "outrider"

    def __init__(self) -> None:
        self.file = Path.home() / "Library" / "LaunchAgents" / f"{self.LABEL}.plist"
        self._domain = f"gui/{os.getuid()}"
        self.probe = ("launchctl", "print", self._domain)

    def describe(self, job: Job) -> str:
        agent = {
            "Label": self.LABEL,
            "ProgramArguments": job.command,
            "EnvironmentVariables": job.environment,
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "AbandonProcessGroup": True,
            "ProcessType": "Interactive",  # or launchd throttles the host and its agents
            "StandardOutPath": os.devnull,
            "StandardErrorPath": str(job.log),
        }
        return plistlib.dumps(agent).decode()

    def mention(self, home: Home) -> str:
        return f"<string>{escape(str(home.path))}</string>"

    def logs(self, job: Job) -> str:
        return str(job.log)

    def start(self) -> None:
        call("launchctl", "bootstrap", self._domain, str(self.file))

    def remove(self) -> None:
        service = f"{self._domain}/{self.LABEL}"
        if not why_fails("launchctl", "print", service):
            call("launchctl", "bootout", service)
        self.file.unlink()


MANAGERS: dict[str, type[Manager]] = {"systemd": Systemd, "launchd": Launchd}


def why_fails(*command: str) -> str | None:
    """Run a command, and return None if it succeeds."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
    except OSError as error:
        return f"{command[0]}: {error.strerror}"
    return f"`{' '.join(command)}` failed: {done.stderr.strip()}" if done.returncode else None


def call(*command: str) -> None:
    if reason := why_fails(*command):
        raise Failure(reason)


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
