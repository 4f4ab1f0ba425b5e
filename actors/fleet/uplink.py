"""Keeps the hub's view of this host up to date, with summaries. Only a watched session sends more than that."""

from concurrent.futures import Future

import msgspec

from actors.fleet.messages import FLEET, ReportSessions, ReportVitals
from actors.guard.messages import ReportParked
from actors.jobs.messages import ReportParkedJobs
from actors.journal.messages import JOURNAL, ListSessions, SessionSaved
from actors.machine import Machine
from actors.plugins.news import PluginSays
from actors.session.messages import GATEWAY
from actors.session.summary import Session
from actors.vitals import measure_vitals
from bus.actor import LoopActor, handler
from bus.messages import LinkChanged
from bus.net.spoke import Spoke
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell

VITALS_SECONDS = 5.0
RETRY_SECONDS = 1.0


class UplinkActor(LoopActor):
    """One report is under way at a time. Changes meanwhile merge into the next, so a slow link builds no backlog."""

    def __init__(self, cell: Cell, machine: Machine, spoke: Spoke) -> None:
        super().__init__(cell)
        self._machine = machine
        self._spoke = spoke
        self._changed: dict[str, Session] = {}
        self._hub_needs_all = True
        self._busy = False

    @property
    def _hub(self) -> str | None:
        return None if self._spoke.problem else self._spoke.hub

    def started(self) -> None:
        for topic in (OFFICE, JOURNAL, GATEWAY):
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(topic)))
        self._keep_reporting_vitals()
        self._report()

    @handler
    def link_changed(self, message: LinkChanged) -> None:
        self._hub_needs_all = True
        self._report_vitals()
        self._report()

    @handler
    def session_saved(self, message: SessionSaved) -> None:
        self._changed[message.session.id] = message.session
        self._report()

    @handler
    def report_parked(self, message: ReportParked) -> None:
        if self._hub:
            self.tell(f"{self._hub}/{GATEWAY}", message)

    @handler
    def report_parked_jobs(self, message: ReportParkedJobs) -> None:
        if self._hub:
            self.tell(f"{self._hub}/{GATEWAY}", message)

    @handler
    def plugin_says(self, message: PluginSays) -> None:
        if self._hub:
            self.tell(f"{self._hub}/{GATEWAY}", message)

    def _report(self) -> None:
        if self._busy or not self._hub:
            return
        if self._hub_needs_all:
            self._busy, self._hub_needs_all = True, False
            self.ask(self.node.address(JOURNAL), ListSessions(), self._listed)
        elif self._changed:
            self._send(msgspec.json.encode(list(self._changed.values())), whole=False)

    def _listed(self, done: Future[bytes]) -> None:
        self._send(done.result(), whole=True)

    def _send(self, sessions: bytes, *, whole: bool) -> None:
        self._changed, self._busy = {}, bool(self._hub)
        if self._hub:
            self.ask(f"{self._hub}/{GATEWAY}", ReportSessions(sessions, whole), self._reported)

    def _reported(self, done: Future[None]) -> None:
        self._busy = False
        if done.exception():
            self._hub_needs_all = True
            self.later(RETRY_SECONDS, self._report)
        else:
            self._report()

    def _keep_reporting_vitals(self) -> None:
        self.later(VITALS_SECONDS, self._keep_reporting_vitals)
        self._report_vitals()

    def _report_vitals(self) -> None:
        if self._hub:
            self.tell(f"{self._hub}/{FLEET}", ReportVitals(measure_vitals(self._machine)))
