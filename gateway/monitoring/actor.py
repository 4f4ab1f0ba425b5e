"""The monitor actor, which reads a host's own files. It needs no other actor, so it answers when they are stuck."""

from bus.actor import Actor, handler
from bus.supervisor import Cell
from gateway.home import Home
from gateway.monitoring.audit import read_audit
from gateway.monitoring.logs import read_log
from gateway.monitoring.messages import AuditPage, LogPage, ReadAudit, ReadLog


class MonitorActor(Actor):
    def __init__(self, cell: Cell, home: Home) -> None:
        super().__init__(cell)
        self._home = home

    def handled(self) -> None:
        if not self.mailbox:
            self.stop()

    @handler
    def read_log(self, message: ReadLog) -> LogPage:
        return read_log(self._home, message.wanted)

    @handler
    def read_audit(self, message: ReadAudit) -> AuditPage:
        return read_audit(self._home, message.wanted)
