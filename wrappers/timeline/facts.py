"""What is known about an agent apart from its items."""

from msgspec import Struct, field

from wrappers.timeline.health import Fault
from wrappers.timeline.tasks import Task


# The comment on each field is its meaning in docs/capabilities.md.
class Capabilities(Struct, frozen=True):
    """What an agent was seen to do, or says it can."""

    reasoning: bool = False  # shows the model's thinking
    approvals: bool = False  # asks before commands and edits
    deny_reason: bool = False  # a denial carries its reason; otherwise the reason follows as a prompt
    questions: bool = False  # asks questions with choices
    plans: bool = False  # shows plans and checklists
    images: bool = False  # takes images in a prompt
    usage: bool = False  # reports each turn's tokens
    steer: bool = False  # takes a prompt into the running turn
    tasks: bool = False  # lists its [background tasks](subagents.md#background-tasks), and stops them singly
    backgrounding: bool = False  # moves a running command or sub-agent to the background when asked
    subagents: bool = False  # shows each of its own [sub-agents](subagents.md), with its work and its true end
    review: bool = False  # [reviews](changes.md#code-review) the working tree, a branch or a commit
    resume: bool = False  # carries on a conversation after its process has ended
    compact: bool = False  # summarises its context when asked to
    memory: bool = False  # reports where its memory files are
    fork: bool = False  # copies a whole conversation into a new session
    fork_at: bool = False  # copies a conversation up to a message
    rewind: bool = False  # takes its conversation back to before a turn; files need no capability
    plan_approval: bool = False  # has a plan mode, which approving a plan leaves
    fallback_notice: bool = False  # tells when another model answers than the one asked
    rename: bool = False  # takes your title into its own store
    rules: bool = False  # reports its permission rules
    tools: bool = False  # is given [Outrider's tools](tools.md)
    store: bool = False  # its own store of conversations is listed and read, however they were started


class Facts(Struct, frozen=True):
    """What the agent has reported. Whatever it has not is null."""

    conversation: str | None = None  # the agent's own id, once it could be resumed by it
    ready: bool = False  # it takes prompts
    busy: bool = False  # its own signal that it works, which can outlast a turn
    capabilities: Capabilities = field(default_factory=Capabilities)
    version: str | None = None
    model: str | None = None
    effort: str | None = None
    mode: str | None = None
    context_used: int | None = None
    context_size: int | None = None
    cost_usd: float | None = None  # of the whole conversation
    tasks: tuple[Task, ...] = ()  # they can run while the session is idle, and end with the agent
    reviewing: bool = False  # the open turn is a review, which cannot be steered
    wakes_at: int | None = None  # when it will start a turn by itself, by the host's clock
    commands_revision: int = 0  # grows when its slash commands change, which are too many to carry here
    settings_revision: int = 0  # grows when its settings change
    faults: tuple[Fault, ...] = ()  # of its latest run
    memory_paths: tuple[str, ...] = ()  # its memory files, and folders of them
