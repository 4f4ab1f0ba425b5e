"""Keys and sizes on their way to a holder: records in a FIFO, each small enough to be written whole or not at all."""

import os
import struct
from collections.abc import Iterator

CONTROLS = "controls"
KEYS, SIZE, REDRAW = b"k", b"s", b"r"
RECORD = struct.Struct("!cQQ256p")
"""A kind, then for keys the viewer, the offset among all that it typed, and the keys; else columns and rows."""
KEYS_IN_A_RECORD = 255


def key_records(viewer: int, offset: int, keys: bytes) -> Iterator[bytes]:
    for start in range(0, len(keys), KEYS_IN_A_RECORD):
        yield RECORD.pack(KEYS, viewer, offset + start, keys[start : start + KEYS_IN_A_RECORD])


def size_record(columns: int, rows: int, *, redraw: bool) -> bytes:
    return RECORD.pack(REDRAW if redraw else SIZE, columns, rows, b"")


def send(folder: str, records: list[bytes]) -> int:
    """Return how many records there was room for. Raises ``OSError`` if no holder runs."""
    fifo = os.open(f"{folder}/{CONTROLS}", os.O_WRONLY | os.O_NONBLOCK)
    try:
        for sent, record in enumerate(records):
            try:
                os.write(fifo, record)
            except BlockingIOError:
                return sent
        return len(records)
    finally:
        os.close(fifo)
