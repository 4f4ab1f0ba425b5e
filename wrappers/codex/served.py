"""The way in to threads that Codex knows and that have no file in its folders: a brief app-server."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import msgspec

from wrappers.codex.transcript import failure_of, finished
from wrappers.harness import Harness
from wrappers.jsonrpc import CLIENT
from wrappers.store import Description, stamped
from wrappers.store_files import MAX_LINE
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Item, Turn
from wrappers.wrapper import Json

DEADLINE = 10.0


class Server:
    def __init__(self, harness: Harness, process: Popen[bytes]) -> None:
        self.harness = harness
        self.process = process

    def greet(self) -> None:
        self.call("initialize", clientInfo=CLIENT, capabilities={"experimentalApi": True})
        self._write({"method": "initialized"})

    def threads(self) -> Iterator[Description]:
        for thread in self._pages("thread/list", modelProviders=[], useStateDbOnly=True, limit=100):
            title, times = one_line(thread.get("name") or thread["preview"]), (thread["createdAt"], thread["updatedAt"])
            yield Description(thread["id"], thread["cwd"], title, 1000 * times[0], 1000 * times[1], thread.get("model"))

    def items(self, thread: str, count_unknown: Callable[[str], None]) -> Iterator[Item]:
        first, anchor = 1, Anchor()
        for turn in self._pages("thread/turns/list", threadId=thread, itemsView="full", sortDirection="asc", limit=5):
            made = [item for each in turn["items"] for item in finished(each, count_unknown)]
            if turn.get("error"):
                made.append(failure_of(self.harness, turn["error"]))
            if turn["status"] != "inProgress":
                made.append(Turn(0, turn["status"], turn.get("durationMs") or 0, first_item=first, anchor=anchor))
            yield from stamped(made, first, 1000 * (turn.get("startedAt") or 0))
            first, anchor = first + len(made), Anchor(thread, turn["id"])

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdout
        self._write({"id": 0, "method": method, "params": params})
        while (line := self.process.stdout.readline(MAX_LINE)).endswith(b"\n"):
            if "method" not in (record := msgspec.json.decode(line)):
                if "error" in record:
                    raise OSError(f"Codex refused {method}: {record['error']['message']}")
                return record["result"]
        raise OSError(f"Codex gave no answer to {method} within {DEADLINE:g} s and {MAX_LINE >> 20} MiB")

    def _write(self, record: Json) -> None:
        assert self.process.stdin
        os.write(self.process.stdin.fileno(), msgspec.json.encode(record) + b"\n")

    def _pages(self, method: str, **params: object) -> Iterator[Json]:
        while True:
            page = self.call(method, **params)
            yield from page["data"]
            if not page.get("nextCursor"):
                return
            params["cursor"] = page["nextCursor"]


@contextmanager
def serving(harness: Harness, environment: Mapping[str, str]) -> Iterator[Server]:
    """It loads no thread, and so takes no lock. With its plugins off, it dials nobody."""
    command = [harness.locate(environment) or harness.program, "--config=features.plugins=false", "app-server"]
    with Popen(
        command, env=environment, cwd="/", stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True
    ) as process:

        def end() -> None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

        deadline = threading.Timer(DEADLINE, end)
        deadline.daemon = True
        deadline.start()
        try:
            server = Server(harness, process)
            server.greet()
            yield server
        finally:
            deadline.cancel()
            end()
