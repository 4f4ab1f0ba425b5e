"""A plugin's keys and values: one file, which lies outside the folder that its server may write to."""

import asyncio
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from actors import storage
from bus.messages import Refusal

MAX_STORED = 1 << 20

_locks: defaultdict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)


async def read(file: Path) -> dict[str, Any]:
    return await asyncio.to_thread(_load, file)


async def put(file: Path, key: str, value: object) -> None:
    """It is on disk when this returns. None deletes the key."""

    async def in_turn() -> None:
        async with _locks[file]:
            await asyncio.to_thread(_put, file, key, value)

    await asyncio.shield(in_turn())  # a thread cannot be cancelled, and must keep its turn to the end


def _load(file: Path) -> dict[str, Any]:
    return storage.load(file, dict[str, Any]) or {}


def _put(file: Path, key: str, value: object) -> None:
    values = _load(file) | {key: value}
    if value is None:
        del values[key]
    content = msgspec.json.encode(values)
    if len(content) > MAX_STORED:
        raise Refusal("too_large", f"A plugin may store {MAX_STORED >> 20} MiB. Nothing was changed.")
    file.parent.mkdir(exist_ok=True)
    storage.write(file, content)
