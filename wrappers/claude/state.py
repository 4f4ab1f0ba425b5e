"""What the Claude Code wrapper remembers."""

from typing import Any

from msgspec import Struct

from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Compaction, Step


class ClaudeState(Struct):
    last_control: int = 0
    controls: dict[str, str] = {}  # the subtype of each control request of ours that awaits its response
    asked: dict[str, dict[str, Any]] = {}  # Claude's own open requests
    models: list[dict[str, Any]] = []  # its catalogue
    styles: tuple[str, ...] = ()
    style: str | None = None
    tier: str | None = None
    configured_effort: str | None = None  # in the person's settings files
    prompt_uuid: str | None = None
    prompt_waits: bool = False  # Claude has yet to start on it
    steers: dict[str, str] = {}  # the prompt's id for the uuid of each that Claude has not started
    heard_uuid: str | None = None  # of the prompt that Claude has taken up, until a message follows it
    working: bool = False  # between a turn's ``init`` and its ``result``
    api_error: str | None = None  # the error code of this turn's synthetic answer
    stopping: bool = False  # from Stop until the turn ends or another prompt comes
    compacted: Compaction | None = None  # until its summary comes
    only_compacts: bool = False  # the turn is a /compact, whose answers only repeat what its item says
    quota_spent: bool = False
    quota_resets_at: int | None = None
    model: str | None = None  # of the message that is streaming
    callers: dict[str, int] = {}  # the item of each tool call that may have a sub-agent
    denied: set[str] = set()
    cron_jobs: set[str] = set()
    tasks: dict[str, Step] = {}
    terminal_commands: tuple[str, ...] = ("color", "doctor", "focus", "reload-plugins")  # until a turn names them
    servers_in_doubt: bool = False  # whether to ask how its MCP servers are
    unsettled: dict[str, Charge] = {}  # the main agent's requests since the last ``result``, by their keys
    unsettled_since: int | None = None
    delegated: bool = False  # a sub-agent has run since then
