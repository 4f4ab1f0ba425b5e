"""Places in Claude Code's conversations.

Claude stores a message a moment after it reports it, so a killed process loses the last few. Until a turn has ended,
a place therefore lists several messages, the newest first, and a branch begins at the first that was stored.
"""

from collections.abc import Mapping
from contextlib import suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path

from wrappers.claude.terminal import config_folder
from wrappers.timeline.anchors import Anchor

RECENT = 4


def advanced(tip: Anchor | None, new: list[str]) -> str:
    """The last of the list is where the turn began."""
    messages = [*reversed(new), *(tip.at.split() if tip and tip.at else ())]
    return " ".join(messages[:RECENT] + messages[RECENT:][-1:])


def newest(place: str) -> str:
    return place.split()[0]


def branch_arguments(source: Anchor, environment: Mapping[str, str]) -> tuple[str, ...]:
    whole = (f"--resume={source.conversation}", "--fork-session")
    if source.at is None:
        return whole
    *doubtful, certain = source.at.split()
    transcripts = config_folder(environment).glob(f"projects/*/{source.conversation}.jsonl")
    stored = (message for path in transcripts for message in doubtful if _holds(path, message))
    return (*whole, f"--resume-session-at={next(stored, certain)}")


def _holds(transcript: Path, message: str) -> bool:
    with (
        suppress(OSError, ValueError),  # an empty file cannot be mapped
        transcript.open("rb") as file,
        mmap(file.fileno(), 0, access=ACCESS_READ) as content,
    ):
        return content.rfind(f'"uuid":"{message}"'.encode()) >= 0
    return False
