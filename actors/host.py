"""The host actor: answers for the machine, and wakes the sessions that were at work when it last ran."""

import os
import shutil
import threading
from collections.abc import Mapping
from contextlib import nullcontext, suppress

from msgspec import Struct

from actors.journal.messages import JOURNAL, ListUnfinished
from actors.journal.runs import LoadRuns
from actors.machine import Machine, absolute_folder
from actors.runs.messages import RUNS
from actors.session.messages import Wake, session_address
from actors.vitals import Vitals, measure_vitals
from bus.actor import Actor, handler
from bus.messages import Ask
from bus.supervisor import Cell
from wrappers.addons import AgentAddons
from wrappers.harness import Harness, Mode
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
    version: str | None
    tested_version: str | None
    notice: str | None
    capabilities: Capabilities
    modes: tuple[Mode, ...] = ("chat",)  # the first is the default
    service: bool = False  # it has a server, which the keeper can run


class ListHarnesses(Ask[list[HarnessInfo]], frozen=True):
    versions: bool = False


class ListAddons(Ask[list[AgentAddons]], frozen=True):
    pass


class Offer(Ask[Vitals], frozen=True):
    """Refused if such a session could not start here."""

    harness: str
    cwd: str


class CompleteFolder(Ask[list[str]], frozen=True):
    prefix: str


def describe_harness(harness: Harness, environment: Mapping[str, str], *, version: bool = False) -> HarnessInfo:
    """Only the tested programs are known to do nothing else when asked for their version."""
    from wrappers.process.version import version_of

    path = harness.locate(environment)
    return HarnessInfo(
        id=harness.id,
        name=harness.name,
        installed=bool(path),
        path=path,
        install_hint=harness.install_hint,
        version=version_of(path, environment) if version and path and harness.tested_version else None,
        tested_version=harness.tested_version,
        notice=harness.notice,
        capabilities=harness.capabilities,
        modes=harness.modes,
        service=bool(harness.service),
    )


class HostActor(Actor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._machine = machine
        self._asking_versions = threading.Lock()

    def started(self) -> None:
        # A run is saved before it starts. So one that has started, and is not saved as unfinished, is over.
        started = [run for run in self._machine.runs.iterdir() if (run / "pid").exists()]
        unfinished = set(self.call(self.node.address(JOURNAL), ListUnfinished()))
        for session in unfinished:
            self.tell(session_address(self.node.name, session), Wake())
        if self.call(self.node.address(JOURNAL), LoadRuns(unfinished=True, limit=1)):
            self.tell(self.node.address(RUNS), Wake())
        for run in started:
            if run.stem not in unfinished:
                shutil.rmtree(run, ignore_errors=True)

    @handler
    def list_harnesses(self, message: ListHarnesses) -> None:
        ask, machine = self.defer(), self._machine

        def answer() -> None:
            with self._asking_versions if message.versions else nullcontext():
                found = [
                    describe_harness(each, machine.environment, version=message.versions)
                    for each in machine.harnesses.values()
                ]
            self.node.reply(ask, found)

        threading.Thread(target=answer, name="list harnesses", daemon=True).start()  # asking for versions takes seconds

    @handler
    def list_addons(self, message: ListAddons) -> list[AgentAddons]:
        machine = self._machine
        return [each.find_addons(machine.environment) for each in machine.harnesses.values() if each.addons]

    @handler
    def offer(self, message: Offer) -> Vitals:
        self._machine.check_can_start(message.harness, absolute_folder(message.cwd))
        self._machine.seats.check_free()
        return measure_vitals(self._machine)

    @handler
    def complete_folder(self, message: CompleteFolder) -> list[str]:
        with suppress(OSError, ValueError):  # a half-typed path has no completions
            parent, start = os.path.split(os.path.expanduser(message.prefix or "~/"))
            with os.scandir(parent) as entries:
                names = [entry.name for entry in entries if entry.name.startswith(start) and entry.is_dir()]
            shown = (name for name in sorted(names) if name.isprintable() and (start or not name.startswith(".")))
            return [os.path.join(parent, name) for name in shown][:MAX_FOLDERS]
        return []
