"""What OpenCode's wrapper remembers."""

from msgspec import Struct, field

from wrappers.acp.state import AcpState
from wrappers.failures import Cause
from wrappers.jsonrpc import RequestId
from wrappers.rules import Rule
from wrappers.timeline.items import Request
from wrappers.wrapper import Json


class Asked(Struct):
    """An open permission or question. ``call`` is its tool call, unless a sub-agent asks."""

    kind: str
    call: str | None
    unshown: Request | None = None  # HTTP can outrun ACP, and a request should follow its tool call
    session: str = ""


class Totals(Struct, frozen=True):
    """What sessions have spent: their tokens, in the order of ``Usage``'s fields, and their cost."""

    tokens: tuple[int, ...]
    cost: float


class OpenCodeState(AcpState):
    asks_by_default: bool = False  # our plugin has loaded
    asked: dict[str, Asked] = field(default_factory=dict)
    unconfirmed: set[str] = field(default_factory=set)  # open before the event stream last connected
    settled: list[str] = field(default_factory=list)  # the latest, which a list or an event under way may still name
    held: list[tuple[RequestId, str]] = field(default_factory=list)  # ACP's copies of approvals, with their calls
    callers: dict[str, int] = field(default_factory=dict)  # the item of the call behind each sub-agent's session
    early_parts: list[Json] = field(default_factory=list)  # of sub-agents whose calls ACP has yet to announce
    summary: str | None = None  # the message that holds the latest compaction's
    asked_to_compact: bool = False  # by the latest prompt
    window: int = 0  # how many of a branch's source's messages were last asked for
    first_dropped: str | None = None  # the message before which that source is being copied
    whole_copy: str | None = None
    configured_rules: list[Rule] = field(default_factory=list)  # while its rules are read
    aborts: int = 0  # under way
    stop_reason: str | None = None  # of a turn that waits only for its accounts
    failure: tuple[Cause, str] | None = None
    quota_resets_at: int | None = None
    sub_agents: Totals | None = None  # their totals, until the session's own arrive
    last_message: str | None = None  # until it is known whether a revert is staged
    totals: Totals | None = None  # of the whole conversation, when the last turn ended
