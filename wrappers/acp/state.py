"""What an ACP wrapper remembers."""

from typing import TypeVar

from msgspec import Struct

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
    message: str | None = None  # the agent's id for the text that is streaming
    interrupting: bool = False
    waiting: dict[str, Approval | Form] = {}
    denied: set[str] = set()  # tool calls of this turn
    finished: set[str] = set()


State = TypeVar("State", bound=AcpState)
