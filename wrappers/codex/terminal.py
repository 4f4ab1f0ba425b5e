"""Codex's own interface."""

import json
from collections.abc import Mapping
from pathlib import Path

from wrappers.harness import Launch, Start, Terminal
from wrappers.terminal.evidence import read_text

GUARDS = {
    "--ask-for-approval=on-request": {"approval_policy"},
    "--sandbox=read-only": {"sandbox_mode", "default_permissions"},
}
"""Each is passed unless the person's configuration has one of its keys."""


def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    # Its shared daemon would do the work outside the run's tree, where closing the session cannot end it.
    options = ["--no-daemon", "-c", f"log_dir={json.dumps(start.folder)}"]
    options += _guards(start.cwd, environment)
    if start.model:
        options.append(f"--model={start.model}")
    if start.conversation:
        return Launch(("resume", *options, start.conversation))
    return Launch((*options, *(("--", start.opening) if start.opening else ())))


def _guards(cwd: str, environment: Mapping[str, str]) -> list[str]:
    """Its interface refuses the policy that asks before every command. With these, whatever would write asks."""
    home = Path(environment.get("CODEX_HOME") or Path(environment.get("HOME", ""), ".codex"))
    files = (home / "config.toml", Path(cwd, ".codex/config.toml"), Path("/etc/codex/config.toml"))
    chosen = {key for file in files for key in _top_level_keys(file)}
    return [flag for flag, keys in GUARDS.items() if not chosen & keys]


def _top_level_keys(file: Path) -> list[str]:
    import tomllib

    try:
        return list(tomllib.loads(read_text(file)))
    except tomllib.TOMLDecodeError:
        return []  # Codex says what is wrong with it


def _conversation(folder: Path, environment: Mapping[str, str]) -> str | None:
    return None


TERMINAL = Terminal(launch=_launch, conversation=_conversation)
