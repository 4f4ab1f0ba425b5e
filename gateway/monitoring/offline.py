"""What can be learnt of a home without its host. The CLI falls back on this."""

import os
import tomllib
from collections.abc import Callable
from typing import Any

from msgspec import convert, to_builtins

from actors.journal.reading import read_stored_items
from bus.messages import Refusal
from gateway.home import Home
from gateway.monitoring.audit import read_audit
from gateway.monitoring.checks import check_agents, check_config, check_free_ports, check_machine
from gateway.monitoring.logs import read_log
from gateway.monitoring.messages import AuditFilter, LogFilter


def read_config(home: Home) -> dict[str, Any]:
    """Parsed, so that comments stay out and each value is redacted by its name."""
    try:
        return tomllib.loads(home.config.read_text("utf-8-sig")) if home.config.exists() else {}
    except (OSError, ValueError) as error:
        raise Refusal("unreadable", f"{home.config} cannot be read: {error}") from None


def examine(home: Home, status: bool, running: bool) -> list[dict[str, str]]:
    """A host that is ``running``, but does not answer, holds its own ports."""
    config, finding = check_config(home)
    ports = [] if running else check_free_ports(config)
    agents = check_agents(config.known_harnesses(), os.environ, status)
    return list(to_builtins([finding, *check_machine(home, config, os.environ), *ports, *agents]))


def answer(home: Home, path: str, **query: Any) -> Any:
    """Stand in for the routes that only read the home's files. Failures are ``OSError``."""
    query = {name: value for name, value in query.items() if value is not None}
    readers: dict[str, Callable[[], object]] = {
        "/logs": lambda: read_log(home, convert(query, LogFilter)),
        "/audit": lambda: read_audit(home, convert(query, AuditFilter)),
        "/evidence/config": lambda: read_config(home),
        "/evidence/transcript": lambda: read_stored_items(home.journal, **query),
    }
    try:
        return to_builtins(readers[path]())
    except Refusal as refusal:
        raise OSError(refusal.reason) from None
