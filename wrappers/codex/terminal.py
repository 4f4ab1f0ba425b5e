"""Codex's own interface."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from wrappers.harness import Launch, Start, Terminal
from wrappers.terminal.evidence import read_text

def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    # Its shared daemon would do the work outside the run's tree, where closing the session cannot end it.
    options = ["--no-daemon", "-c", f"log_dir={json.dumps(start.folder)}"]
    options += ["-c", 'approval_policy="untrusted"']
    if start.model:
        options.append(f"--model={start.model}")
    if start.conversation:
        return Launch(("resume", *options, start.conversation))
    return Launch((*options, *(("--", start.opening) if start.opening else ())))


def _conversation(folder: Path, environment: Mapping[str, str]) -> str | None:
    return None


TERMINAL = Terminal(launch=_launch, conversation=_conversation)
