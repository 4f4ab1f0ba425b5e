"""What the Codex wrapper remembers."""

from msgspec import Struct, field

from wrappers.jsonrpc import RequestId, RpcState
from wrappers.rules import Rule
from wrappers.timeline.items import Usage
from wrappers.timeline.settings import SettingOption
from wrappers.wrapper import Json


class Thread(Struct):
    """The conversation, or one of its sub-agents."""

    turn: str | None = None  # the one that runs
    reviewer: str | None = None  # a review's second turn id, which only stopping it takes
    ended: str | None = None  # the last turn that did
    interrupted: str | None = None  # the last turn that we asked to stop
    is_fork: bool = False  # made by this run, which has not been told its total
    active: bool = False
    tokens: int = 0  # its total so far, which tells a new count from a repeated one
    task: str = ""  # what a sub-agent is for
    report: str = ""  # a sub-agent's last answer in the turn that runs
    model: str | None = None  # a sub-agent's, if its caller named it
    effort: str | None = None
    item: int | None = None  # the tool call that stands for a sub-agent, and is the parent of its items
    parent: int | None = None  # the parent of that call


class Terminal(Struct):
    """A command in the background."""

    thread: str
    process: str
    stopped: bool = False  # by the person


class Asked(Struct, frozen=True):
    """A request of Codex's that is open."""

    id: RequestId
    method: str
    params: Json


class CodexState(RpcState):
    main: str = ""  # the id of the conversation's own thread
    choices: Json = field(default_factory=dict)  # the settings that the thread is opened with
    threads: dict[str, Thread] = field(default_factory=dict)
    asked: dict[str, Asked] = field(default_factory=dict)
    denials: list[tuple[RequestId, Json]] = field(
        default_factory=list
    )  # replies that wait until their reason is in the thread
    steer_calls: dict[int, str] = field(default_factory=dict)  # the prompt in each that awaits its result
    steer_turns: dict[str, str] = field(default_factory=dict)  # the turn that each unread prompt has joined
    terminals: dict[str, Terminal] = field(default_factory=dict)  # by the keys of their commands
    models: tuple[SettingOption, ...] = ()
    efforts: dict[str, tuple[SettingOption, ...]] = field(default_factory=dict)  # of each model
    tiers: dict[str, tuple[SettingOption, ...]] = field(default_factory=dict)  # likewise
    rerouted_from: str | None = None  # the model to which the next turn returns
    tier: str | None = None
    plan: str = ""  # that the open turn has proposed
    rules: list[Rule] = field(default_factory=list)  # of a reading that is under way
    rule_paths: list[tuple[str, str]] = field(default_factory=list)  # the layers and paths that it has yet to read
    collaboration: str | None = None  # its mode, once Codex has named it
    asked_to_compact: bool = False  # by the latest prompt
    later_turn: str | None = None  # of a branch's source, the last one listed that the branch must not have
    stopping: bool = False
    quota_resets_at: int | None = None  # of the windows that are full
    usage: Usage | None = None  # of the open turn
