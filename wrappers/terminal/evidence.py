"""Reads what an agent leaves behind in a terminal, by which its conversation is known."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_BYTES = 4 * 1024 * 1024


def read_text(path: Path, *, tail: bool = False) -> str:
    """Return the start of a file or its ``tail``, or nothing if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - MAX_BYTES) if tail else 0)
        return file.read(MAX_BYTES).decode(errors="replace")
    return ""


def json_field(text: str, *names: str) -> str | None:
    with suppress(ValueError, LookupError, TypeError):
        value: Any = json.loads(text)
        for name in names:
            value = value[name]
        return value if isinstance(value, str) else None
    return None
