"""Gemini CLI's own interface."""

import os
from collections.abc import Mapping
from pathlib import Path

from wrappers.harness import Launch, Start, Terminal
from wrappers.terminal.evidence import read_text

CHOSEN_ID = "conversation"


def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    from uuid import uuid4

    chosen = {"model": start.model, "resume": start.conversation, "prompt-interactive": start.opening}
    if not start.conversation:
        chosen["session-id"] = new = str(uuid4())
        Path(start.folder, CHOSEN_ID).write_text(new)
    return Launch(tuple(f"--{name}={value}" for name, value in chosen.items() if value))


def config_folder(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("GEMINI_CLI_HOME") or environment.get("HOME") or os.path.expanduser("~"), ".gemini")


def _conversation(folder: Path, environment: Mapping[str, str]) -> str | None:
    """The id that was chosen for it, if it has stored an answer under that."""
    chosen = read_text(folder / CHOSEN_ID)
    stored = map(read_text, config_folder(environment).glob(f"tmp/*/chats/session-*-{chosen[:8]}.jsonl"))
    return chosen if chosen and any(chosen in text and '"type":"gemini"' in text for text in stored) else None


TERMINAL = Terminal(launch=_launch, conversation=_conversation)
