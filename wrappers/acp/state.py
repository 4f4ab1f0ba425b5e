"""What an ACP wrapper remembers."""

from typing import TypeVar

from msgspec import Struct, field

from wrappers.jsonrpc import RequestId, RpcState
from wrappers.wrapper import Json


class Approval(Struct, frozen=True, tag=True):
    """An open permission request. ``options`` holds the agent's option id for each decision."""

    request_id: RequestId
    call: str
    options: dict[str, str]


class Form(Struct, frozen=True, tag=True):
    """An open elicitation."""

    request_id: RequestId
    fields: dict[str, Json]


class AcpState(RpcState):
    session: str | None = None
    branch: str | None = None  # the copy of a conversation that is being opened
    message: str | None = None  # the agent's id for the text that is streaming
    config_ids: dict[str, str] = field(default_factory=dict)  # of the settings that are config options
    cost: float | None = None  # of the conversation, as this run last heard it
    cost_charged: float | None = None  # the same, when the last turn ended
    interrupting: bool = False
    waiting: dict[str, Approval | Form] = field(default_factory=dict)
    denied: set[str] = field(default_factory=set)  # tool calls of this turn
    finished: set[str] = field(default_factory=set)


State = TypeVar("State", bound=AcpState)
