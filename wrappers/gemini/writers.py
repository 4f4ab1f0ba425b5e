"""Which chat a living Gemini has. It keeps no file open and leaves no note, so the evidence is how it was started."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from wrappers.store import Entry, Writer
from wrappers.store_records import milliseconds
from wrappers.terminal.evidence import json_field

MAX_START_UP = 30_000  # milliseconds from a process's start until it begins its chat
MAX_HEADER = 4096
_NAMED = re.compile(r" (?:--resume|-r|--session-id)[ =]([0-9a-f-]{36})\b")


def writers(program: str, chats_in: Callable[[str], list[Entry]]) -> Iterator[Writer]:
    """``chats_in`` gives the chats of a project's folder."""
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.name().startswith(("node", "MainThread", program)) and _runs(
                program, words := process.cmdline()
            ):
                named = _NAMED.search(" ".join(words))
                if chat := named[1] if named else _begun_by(process, chats_in(process.cwd())):
                    yield Writer(chat, pid)


def _runs(program: str, words: list[str]) -> bool:
    """Under ACP it begins chats whenever it is asked to, so its start tells nothing."""
    commands = [Path(word).stem for word in words if not word.startswith("-")]
    return program in commands[:2] and "--acp" not in words


def _begun_by(process: psutil.Process, chats: list[Entry]) -> str | None:
    started, begun = process.create_time() * 1000, []
    for chat in (each for each in chats if each.modified >= started):
        with open(chat.key, errors="replace") as file:
            header = file.readline(MAX_HEADER)
        if 0 <= (delay := milliseconds(json_field(header, "startTime") or "") - started) < MAX_START_UP:
            begun.append((delay, json_field(header, "sessionId") or ""))
    return min(begun)[1] if begun else None
