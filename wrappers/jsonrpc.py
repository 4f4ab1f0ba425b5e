"""JSON-RPC over lines, as Codex and ACP agents speak it."""

from abc import abstractmethod
from importlib.metadata import version
from typing import Any, ClassVar, TypeVar

from msgspec import Struct, convert

from wrappers.wrapper import Json, Wrapper

RequestId = int | str
METHOD_NOT_FOUND = -32601
CLIENT = {"name": "outrider", "title": "Outrider", "version": version("outrider")}


class RpcState(Struct):
    last_call: int = 0
    calls: dict[int, str] = {}  # the method of each of our calls that awaits its result


State = TypeVar("State", bound=RpcState)


class RpcWrapper(Wrapper[State]):
    """Pairs results with calls. The agent's own request ids overlap ours, and are kept apart by ``method``."""

    envelope: ClassVar[Json] = {"jsonrpc": "2.0"}

    @abstractmethod
    def on_notification(self, method: str, params: Json) -> None: ...

    @abstractmethod
    def on_request(self, request_id: RequestId, method: str, params: Json) -> None:
        """Answer now or later with ``reply``, or ``refuse``."""

    @abstractmethod
    def on_result(self, method: str, result: Any) -> None: ...

    @abstractmethod
    def on_error(self, method: str, error: Json) -> None: ...

    def receive(self, record: Json) -> None:
        if "method" not in record:
            method = self.state.calls.pop(record["id"])
            if "error" in record:
                self.on_error(method, record["error"])
            else:
                self.on_result(method, record.get("result"))
        elif "id" in record:
            written = len(self.effects)
            try:
                self.on_request(convert(record["id"], RequestId), record["method"], record.get("params") or {})
            except Exception:
                if len(self.effects) == written:  # the agent would wait for ever
                    self.refuse(record["id"], str(record["method"]))
                raise
        else:
            self.on_notification(record["method"], record.get("params") or {})

    def call(self, method: str, params: Json) -> None:
        self.state.last_call += 1
        self.state.calls[self.state.last_call] = method
        self.write({**self.envelope, "id": self.state.last_call, "method": method, "params": params})

    def notify(self, method: str, params: Json | None = None) -> None:
        self.write({**self.envelope, "method": method, **({} if params is None else {"params": params})})

    def reply(self, request_id: RequestId, result: Any) -> None:
        self.write({**self.envelope, "id": request_id, "result": result})

    def reply_unsupported(self, request_id: RequestId) -> None:
        error = {"code": METHOD_NOT_FOUND, "message": "Outrider does not support this request"}
        self.write({**self.envelope, "id": request_id, "error": error})

    def refuse(self, request_id: RequestId, method: str) -> None:
        """Refuse an unknown request, visibly."""
        self.reply_unsupported(request_id)
        self.note_refused(method)
