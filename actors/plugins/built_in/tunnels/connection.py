"""JSON-RPC with the host, on standard input and output."""

import asyncio
import itertools
import json
import sys
from collections.abc import AsyncIterator
from typing import Any

Json = dict[str, Any]
NO_SUCH_METHOD = {"code": -32601, "message": "There is no such method."}
MAX_LINE = 1 << 20


class Obstacle(Exception):
    """Says to the person why the tunnel is not open."""


class Connection:
    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Json]] = {}

    async def call(self, method: str, **params: object) -> Any:
        number = next(self._ids)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        _send(id=number, method=method, params=params)
        response = await self._waiting[number]
        if "error" in response:
            raise Obstacle(response["error"]["message"])
        return response["result"]

    async def settings(self) -> AsyncIterator[Json]:
        """Serve the host until it leaves, and yield the plugin's settings at the start and at each change."""
        lines = asyncio.StreamReader(MAX_LINE)
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
        async for line in lines:
            message = json.loads(line)
            if "method" not in message:
                if not (answer := self._waiting.pop(message["id"])).cancelled():
                    answer.set_result(message)
                continue
            known = message["method"] in ("initialize", "settings.changed")
            if "id" in message:
                _send(id=message["id"], **({"result": {}} if known else {"error": NO_SUCH_METHOD}))
            if known:
                yield message["params"]["settings"]


def _send(**fields: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **fields}), flush=True)
