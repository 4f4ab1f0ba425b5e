"""The MCP servers and plugins that an agent could not load."""

import re
from typing import Literal

from msgspec import Struct

from wrappers.timeline.commands import one_line

MAX_FAULTS, MAX_REASON = 20, 300
MAX_QUOTED = 10 * MAX_REASON
NEEDS_LOGIN = "It needs a login."

Part = Literal["mcp_server", "plugin"]

_URL = re.compile(r"(?<=://)(?:[^\s/]*@)?([\w.:\[\]-]*)\S*?(?=[),.]*(?:\s|$))")
_CREDENTIAL = re.compile(
    r"""(bearer\s+|basic\s+|(?:authorization|cookie|key|token|secret|password)["']?\s*[:=]\s*).+""", re.IGNORECASE
)


class Fault(Struct, frozen=True):
    """An MCP server or a plugin that does not work. ``reason`` is empty if the agent gave none."""

    kind: Part
    name: str
    reason: str


def fault(kind: Part, name: str, reason: str | None) -> Fault:
    """Agents quote a server's address and answer. Keep only a URL's host, and end a line at a credential."""
    hosts_only = _URL.sub(r"\1", (reason or "")[:MAX_QUOTED])
    return Fault(kind, one_line(name), one_line(_CREDENTIAL.sub(r"\1[redacted]", hosts_only), MAX_REASON))
