"""Codex's own interface."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from wrappers.codex.channel import teach_by_mcp
from wrappers.harness import Launch, Start, Terminal
from wrappers.terminal.evidence import json_field, read_text

THREAD = re.compile(
    r"^\S+ +\w+ session_loop\{thread_id=([0-9a-f-]{36})\}:submission_dispatch\S+turn_input", re.MULTILINE
)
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
    files = (home_of(environment) / "config.toml", Path(cwd, ".codex/config.toml"), Path("/etc/codex/config.toml"))
    chosen = {key for file in files for key in _top_level_keys(file)}
    return [flag for flag, keys in GUARDS.items() if not chosen & keys]


def _top_level_keys(file: Path) -> list[str]:
    import tomllib

    try:
        return list(tomllib.loads(read_text(file)))
    except tomllib.TOMLDecodeError:
        return []  # Codex says what is wrong with it


def _conversation(folder: Path, environment: Mapping[str, str]) -> str | None:
    """The last thread in this run's own log that is stored as the person's, and is not a helper's."""
    logged = THREAD.findall(read_text(folder / "codex-tui.log", tail=True))
    for thread in dict.fromkeys(reversed(logged)):
        for stored in home_of(environment).glob(f"sessions/*/*/*/rollout-*-{thread}.jsonl"):
            if json_field(read_text(stored).partition("\n")[0], "payload", "thread_source") == "user":
                return str(thread)
    return None


def home_of(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("CODEX_HOME") or Path(environment.get("HOME", ""), ".codex"))


TERMINAL = Terminal(launch=_launch, conversation=_conversation, teach=teach_by_mcp)
