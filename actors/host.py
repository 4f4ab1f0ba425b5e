"""The host actor: answers for the machine, and wakes the sessions that were at work when it last ran."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from actors.journal.messages import JOURNAL, ListUnfinished
from actors.machine import Machine
from actors.session.messages import Wake, session_address
from bus.actor import Actor, handler
from bus.messages import Ask
from bus.supervisor import Cell
from wrappers.harness import Harness
from wrappers.timeline.facts import Capabilities

HOST = "host"
MAX_FOLDERS = 50


class HarnessInfo(Struct, frozen=True):
    """A kind of agent, as one host offers it. ``path`` is its program, if it is installed."""

    id: str
    name: str
    installed: bool
    path: str | None
    install_hint: str
    tested_version: str | None
    notice: str | None
    capabilities: Capabilities


class ListHarnesses(Ask[list[HarnessInfo]], frozen=True):
    pass


class CompleteFolder(Ask[list[str]], frozen=True):
    prefix: str


def describe_harness(harness: Harness, environment: Mapping[str, str]) -> HarnessInfo:
    path = harness.locate(environment)
    return HarnessInfo(
        id=harness.id,
        name=harness.name,
        installed=bool(path),
        path=path,
        install_hint=harness.install_hint,
        tested_version=harness.tested_version,
        notice=harness.notice,
        capabilities=harness.capabilities,
    )


class HostActor(Actor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._machine = machine

    def started(self) -> None:
        # A run is saved before it starts. So one that has started, and is not saved as unfinished, is over.
        started = [run for run in self._machine.runs.iterdir() if (run / "pid").exists()]
        unfinished = set(self.call(self.node.address(JOURNAL), ListUnfinished()))
        for session in unfinished:
            self.tell(session_address(self.node.name, session), Wake())
        for run in started:
            if run.stem not in unfinished:
                shutil.rmtree(run, ignore_errors=True)

    @handler
    def list_harnesses(self, message: ListHarnesses) -> list[HarnessInfo]:
        return [describe_harness(harness, self._machine.environment) for harness in self._machine.harnesses.values()]

    @handler
    def complete_folder(self, message: CompleteFolder) -> list[str]:
        with suppress(OSError, ValueError):  # a half-typed path has no completions
            parent, start = os.path.split(os.path.expanduser(message.prefix or "~/"))
            with os.scandir(parent) as entries:
                names = [entry.name for entry in entries if entry.name.startswith(start) and entry.is_dir()]
            shown = (name for name in sorted(names) if name.isprintable() and (start or not name.startswith(".")))
            return [os.path.join(parent, name) for name in shown][:MAX_FOLDERS]
        return []
