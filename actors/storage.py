"""Small private files of the home."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

Stored = TypeVar("Stored")


class UnusableFile(OSError):
    """A file of the home is damaged or of a later format. It is left as it is."""


def load(path: Path, kind: type[Stored]) -> Stored | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise UnusableFile(f"{path} is damaged, or from a later Outrider: {error}.") from None


def save(path: Path, value: object) -> None:
    write(path, msgspec.json.encode(value))


def write(path: Path, content: bytes) -> None:
    """Replace a file whole or not at all, readable by its owner only."""
    draft = path.with_name(f"{path.name}.new")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
