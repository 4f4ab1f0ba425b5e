"""The audit log. The routing layer fills in a ``Deed`` for each request that would change something."""

import logging
import os
import time
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from actors.clock import now
from actors.plugins.shapes import Plugin
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.access import Caller
from gateway.home import Home
from gateway.monitoring.lines import Lines
from gateway.monitoring.messages import AuditEntry, AuditFilter, AuditPage
from gateway.shapes import Token
from wrappers.redaction import Redactor
from wrappers.timeline.items import Request

log = logging.getLogger(__name__)

FILES = 10
MAX_DETAIL = 4_000
REPEAT_SECONDS = 60
SAFE_FIELDS = frozenset(
    {
        *("harness", "cwd", "model", "mode", "settings", "id", "value", "decision", "files", "path", "into"),
        *("name", "title", "labels", "add_labels", "remove_labels", "address", "account", "accounts", "provider"),
        "hosts",
    }
)
"""Of a body or a query, only these are recorded, and numbers and flags. So a new field with a secret stays out."""


class Deed:
    """``given`` is what the route's function is called with, as far as the request has got."""

    def __init__(self, action: str, path: dict[str, Any]) -> None:
        self.action = action
        self.path = path
        self.given = dict(path)
        self.caller: Caller | None = None
        self.result: object = None

    def details(self) -> dict[str, object]:
        details = {name: part for name, part in self.path.items() if name not in ("session", "host")}
        for fields in (self.given.get("query"), self.given.get("body")):
            if isinstance(fields, Struct):
                details |= _recordable(fields)
        if isinstance(asked := self.result, Request):
            details |= {"request": asked.id, "decision": asked.answer and asked.answer.decision, "asked": asked.title}
            details |= {} if asked.questions else {"command": asked.text}
        if isinstance(self.result, Token):
            details["login"] = self.result.login.id
        if isinstance(plugin := self.result, Plugin):
            details |= {"plugin": plugin.id, "version": plugin.manifest.version, "source": plugin.source}
        if made := self._made_session():
            details["made"] = made.id
        return details

    def session(self) -> Session | str | None:
        """A reference that named no session stays a text."""
        return self.given.get("session") or (self.result if isinstance(self.result, Session) else None)

    def _made_session(self) -> Session | None:
        """A fork or a handoff makes one session from another."""
        source, result = self.session(), getattr(self.result, "session", self.result)
        return (
            result if isinstance(result, Session) and isinstance(source, Session) and result.id != source.id else None
        )


def _recordable(fields: Struct) -> dict[str, object]:
    defaults = dict(zip(reversed(fields.__struct_fields__), reversed(fields.__struct_defaults__), strict=False))
    stated = ((name, value) for name, value in asdict(fields).items() if value not in (defaults.get(name), {}))
    return {name: value for name, value in stated if name in SAFE_FIELDS or isinstance(value, int | float)}


def _lines(home: Home) -> Lines[AuditEntry]:
    return Lines(home.logs / "audit.jsonl", AuditEntry, FILES)


class Audit:
    def __init__(self, home: Home, host: str) -> None:
        self._lines = _lines(home)
        self._host = host
        self._redactor = Redactor(os.environ)
        self._recent: dict[object, float] = {}

    def record(self, deed: Deed, error: BaseException | None = None, *, repeats: bool = False) -> None:
        """What ``repeats``, and whatever strangers try, is recorded once a minute, lest it push the rest out."""
        entry = self._entry(deed, error)
        if deed.caller is None and self._seen_lately("stranger"):
            return
        if repeats and self._seen_lately((entry.who, entry.login, entry.outcome, entry.action, *deed.path.values())):
            return
        try:
            self._lines.append(entry)
        except OSError as failure:  # stopping a session must work on a full disk
            log.error("The audit log lacks %s by %s (%s): %s", entry.action, entry.who, entry.outcome, failure)

    def _seen_lately(self, key: object) -> bool:
        moment = time.monotonic()
        self._recent = {each: at for each, at in self._recent.items() if moment - at < REPEAT_SECONDS}
        seen = key in self._recent
        self._recent.setdefault(key, moment)
        return seen

    def _entry(self, deed: Deed, error: BaseException | None) -> AuditEntry:
        caller, session = deed.caller, deed.session()
        login = caller and caller.login
        named_host = deed.path.get("host") or getattr(deed.given.get("body") or deed.given.get("query"), "host", None)
        return AuditEntry(
            time=now(),
            who=self._redactor.text(caller.name) if caller else "",
            kind=caller.kind if caller else "stranger",
            login=login.id if login else None,
            action=deed.action,
            host=session.host if isinstance(session, Session) else (named_host or self._host)[:63],
            session=session.id if isinstance(session, Session) else session and self._redactor.text(session, 64),
            outcome="ok" if error is None else error.code if isinstance(error, Refusal) else "outcome_unknown",
            details={name: self._worded(value) for name, value in deed.details().items()},
        )

    def _worded(self, value: object) -> str:
        if isinstance(value, dict):
            value = tuple(f"{name}={each}" for name, each in value.items())
        if isinstance(value, tuple):
            value = ", ".join(map(str, value))
        return self._redactor.text(str(value).lower() if isinstance(value, bool) else str(value), MAX_DETAIL)


def read_audit(home: Home, wanted: AuditFilter) -> AuditPage:
    def fits(entry: AuditEntry) -> bool:
        return (
            (not wanted.who or wanted.who in (entry.who, entry.kind, entry.login))
            and (wanted.action or "") in entry.action
            and (entry.session or "").startswith(wanted.session or "")
            and wanted.host in (None, entry.host)
            and not (wanted.refused and entry.outcome == "ok")
        )

    return AuditPage(*_lines(home).read(wanted, fits))
