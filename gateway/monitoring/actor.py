"""The monitor actor. It reads the home's files itself, so it answers also when the journal or a session is stuck."""

import os
from contextlib import suppress

import msgspec

from actors.guard.messages import GUARD, ReadGuard
from actors.journal.messages import JOURNAL
from actors.journal.reading import read_stored_items
from actors.keeper.messages import KEEPER, ReadKeeper
from actors.machine import Machine
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.office import OFFICE, ListActors, ListDeadLetters, ShowActor
from bus.supervisor import Cell
from gateway.home import Home
from gateway.monitoring.audit import read_audit
from gateway.monitoring.logs import read_log
from gateway.monitoring.messages import (
    AuditPage,
    CheckReadiness,
    Examine,
    Finding,
    LogPage,
    ReadAudit,
    ReadEvidence,
    ReadLog,
    ReadTranscript,
)
from gateway.version import VERSION
from wrappers.redaction import Redactor

PATIENCE = 5.0
MAX_STACKS = 200


class MonitorActor(Actor):
    def __init__(self, cell: Cell, home: Home, machine: Machine) -> None:
        super().__init__(cell)
        self._home = home
        self._machine = machine

    def handled(self) -> None:
        if not self.mailbox:
            self.stop()

    @handler
    def read_log(self, message: ReadLog) -> LogPage:
        return read_log(self._home, message.wanted)

    @handler
    def read_audit(self, message: ReadAudit) -> AuditPage:
        return read_audit(self._home, message.wanted)

    @handler
    def check_readiness(self, message: CheckReadiness) -> list[str]:
        journal = self.call(self.node.address(OFFICE), ShowActor(self.node.address(JOURNAL), False), PATIENCE).actor
        trouble = journal.trouble not in (None, "backed_up") and f"The journal is {journal.trouble}."
        return [obstacle for obstacle in (trouble, self._machine.disk.shortage()) if obstacle]

    @handler
    def examine(self, message: Examine) -> list[Finding]:
        from gateway.monitoring import checks

        obstacles, environment = self.check_readiness(CheckReadiness()), self._machine.environment
        config, config_finding = checks.check_config(self._home)
        return [
            Finding("host", "ok", f"running, version {VERSION}"),
            Finding("ready", "problem" if obstacles else "ok", " ".join(obstacles) or "takes new work"),
            config_finding,
            *checks.check_machine(self._home, config, environment),
            checks.check_own_ports(),
            *checks.check_agents(self._machine.harnesses, environment, message.status),
            self._check_keeper(),
        ]

    def _check_keeper(self) -> Finding:
        try:
            keeper = self.call(self.node.address(KEEPER), ReadKeeper(), PATIENCE)
        except Refusal as refusal:
            return Finding("keeper", "problem", refusal.reason)
        if keeper.switch != "on":
            return Finding("keeper", "ok", "forced off" if keeper.switch == "forced_off" else "off")
        states = (f"{each.name}'s server is {each.state}. {each.reason or ''}".strip() for each in keeper.services)
        is_parked = any(each.state == "parked" for each in keeper.services)
        return Finding("keeper", "problem" if is_parked else "ok", " ".join(["on.", *states]))

    @handler
    def read_evidence(self, message: ReadEvidence) -> bytes:
        from gateway.monitoring.offline import read_config

        match message.part:
            case "actors":
                return _redacted(self._actors())
            case "guard":
                return _redacted(self.call(self.node.address(GUARD), ReadGuard(), PATIENCE))
            case "doctor":
                return _redacted(self.examine(Examine()))
            case "config":
                return _redacted(read_config(self._home))

    @handler
    def read_transcript(self, message: ReadTranscript) -> bytes:
        return _redacted(read_stored_items(self._home.journal, message.session, message.after))

    def _actors(self) -> dict[str, object]:
        office, details = self.node.address(OFFICE), []
        actors = self.call(office, ListActors(), PATIENCE)
        for actor in sorted(actors, key=lambda each: (not each.trouble, not each.in_hand))[:MAX_STACKS]:
            with suppress(Refusal):  # it has retired since
                details.append(self.call(office, ShowActor(actor.address, False), PATIENCE))
        return {"actors": actors, "details": details, "dead_letters": self.call(office, ListDeadLetters(), PATIENCE)}


def _redacted(value: object) -> bytes:
    return msgspec.json.encode(Redactor(os.environ).data(msgspec.to_builtins(value)))
