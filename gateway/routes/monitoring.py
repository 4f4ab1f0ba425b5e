"""Routes for logs, the audit log, metrics and checks."""

import msgspec

from gateway.monitoring.messages import MONITOR, AuditFilter, AuditPage, LogFilter, LogPage, ReadAudit, ReadLog
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import HostName


class LogQuery(LogFilter, frozen=True):
    host: HostName | None = None


class AuditQuery(AuditFilter, frozen=True):
    kept_by: HostName | None = None


@route("GET", "/logs")
async def read_log(services: Services, query: LogQuery) -> LogPage:
    """Read a host's log: forwards from the id `after`, or else backwards from `before` or the end."""
    wanted = msgspec.convert(query, LogFilter, from_attributes=True)
    return await services.ask_host(query.host, f"{MONITOR}/logs", ReadLog(wanted))


@route("GET", "/audit")
async def read_audit(services: Services, query: AuditQuery) -> AuditPage:
    """Read who did what through this host, or through the host `kept_by`. It is paged as the log is."""
    wanted = msgspec.convert(query, AuditFilter, from_attributes=True)
    return await services.ask_host(query.kept_by, f"{MONITOR}/audit", ReadAudit(wanted))
