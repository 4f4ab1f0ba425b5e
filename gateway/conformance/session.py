"""The conformance suite's ``Conversation``, as a client of the API."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Any, Protocol

import msgspec
import psutil
from msgspec.structs import replace
from websockets.sync.client import ClientConnection

from actors.session.frames import Cursor, Meta, Operation, Ops, Page, Snapshot
from actors.session.summary import Session
from gateway.shapes import ServerFrame, Watch
from wrappers.conformance import Nonconformity, View
from wrappers.prompt import Image
from wrappers.rules import Rule
from wrappers.timeline.items import Answer, Item
from wrappers.timeline.operations import Append, Put, Remove
from wrappers.timeline.settings import Offer


class Client(Protocol):
    patience: float
    """Seconds for which a check waits for anything."""

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Raises the suite's ``Refused``."""

    def socket(self) -> AbstractContextManager[ClientConnection]: ...


class ApiSession:
    """Follows a session on the WebSocket, from its cursor after a disconnection, and acts on it over HTTP."""

    def __init__(self, client: Client, id: str, peers: "list[ApiSession]") -> None:
        self.id, self._client, self._peers = id, client, peers
        peers.append(self)
        self._connection = ExitStack()
        self._socket: ClientConnection | None = None
        self._cursor: Cursor | None = None
        self._summary: Session | None = None
        self._items: dict[int, Item] = {}
        self._appends: Counter[int] = Counter()

    def send(self, text: str, *, images: Sequence[Image] = (), steer: bool = False) -> None:
        self._post("prompts", text=text, images=images, steer=steer)

    def steer_queued(self, index: int) -> None:
        assert self._summary
        self._post(f"queue/{self._summary.queue[index].id}/steer")

    def steer_all(self) -> None:
        self._post("queue/steer")

    def run_all(self) -> None:
        self._post("queue/run")

    def review(self, text: str) -> None:
        self._post("reviews", text=text)

    def change_task(self, task: str, verb: str) -> None:
        self._post(f"tasks/{task}/{verb}")

    def answer(self, request: int, answer: Answer) -> None:
        self._post("answer", request=request, **msgspec.to_builtins(answer))

    def compact(self) -> None:
        self._post("compact")

    def stop(self) -> None:
        self._post("stop")

    def close(self) -> None:
        self._post("close")

    def rewind(self, turn: int) -> None:
        self._post("rewind", turn=turn)

    def redo(self) -> None:
        self._post("redo")

    def fork(self, before_turn: int | None = None) -> "ApiSession":
        return ApiSession(self._client, self._post("fork", turn=before_turn)["session"]["id"], self._peers)

    def offers(self) -> list[Offer]:
        return msgspec.convert(self._request("GET", "/settings")["settings"], list[Offer])

    def configure(self, setting: str, value: str | None) -> None:
        self._request("PATCH", "/settings", {"id": setting, "value": value})

    def restart(self) -> None:
        self._post("restart")

    def rename(self, title: str) -> None:
        self._request("PATCH", "", {"title": title})

    def rules(self) -> list[Rule]:
        return msgspec.convert(self._request("GET", "/rules")["rules"], list[Rule])

    def kill_agent(self) -> None:
        """It must run on this machine."""
        pid = self._request("GET", "")["pid"]
        for process in psutil.Process(pid).children(recursive=True) if pid else ():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def stored_items(self) -> list[Item]:
        items: list[Item] = []
        while True:
            page = msgspec.convert(
                self._request("GET", f"/items?limit=10000&after={items[-1].id if items else 0}"), Page
            )
            items += page.items
            if not page.more:
                return items

    def watch(self, until: Callable[[View], object]) -> View:
        if self._socket is None:
            self._socket = self._connection.enter_context(self._client.socket())
            self._socket.send(msgspec.json.encode(Watch(self.id, self._cursor)).decode())
        deadline = time.monotonic() + self._client.patience
        with suppress(TimeoutError):
            while not (self._summary and until(self._view())):
                self._apply(self._socket.recv(max(0, deadline - time.monotonic())))
        return self._view()

    def disconnect(self) -> None:
        self._connection.close()
        self._socket = None

    def _view(self) -> View:
        if (summary := self._summary) is None:
            raise Nonconformity("The host did not show the session in time.")
        items = [item for _, item in sorted(self._items.items())]
        queued, unknown = len(summary.queue), summary.unknown_records
        return View(summary.state, items, summary.agent, summary.pid, queued, unknown, self._appends)

    def _apply(self, data: str | bytes) -> None:
        frame = msgspec.json.decode(data, type=ServerFrame)
        if not isinstance(frame, Snapshot | Ops):  # after a refusal the watch resumes by itself
            return
        if isinstance(frame, Snapshot):
            self._load(frame)
        elif Cursor(frame.epoch, frame.seq - len(frame.ops)) != self._cursor:
            raise Nonconformity("Operations were lost or repeated.")
        else:
            for operation in frame.ops:
                self._perform(operation)
        self._cursor = Cursor(frame.epoch, frame.seq)

    def _load(self, snapshot: Snapshot) -> None:
        page = snapshot.page
        earlier = [item for item in self.stored_items() if item.id < page.items[0].id] if page.more else []
        self._summary = snapshot.summary
        self._items = {item.id: item for item in (*earlier, *snapshot.open, *page.items)}

    def _perform(self, operation: Operation) -> None:
        match operation:
            case Put(item):
                self._items[item.id] = item
            case Append(id, text):
                grown: Any = self._items[id]
                self._items[id] = replace(grown, text=grown.text + text)
                self._appends[id] += 1
            case Remove(id):
                del self._items[id]
            case Meta(summary):
                self._summary = summary

    def _post(self, action: str, **body: object) -> Any:
        return self._request("POST", f"/{action}", body)

    def _request(self, method: str, path: str, body: object = None) -> Any:
        return self._client.request(method, f"/sessions/{self.id}{path}", msgspec.to_builtins(body))
