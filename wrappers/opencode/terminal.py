"""OpenCode's own interface."""

from collections.abc import Mapping
from pathlib import Path

from wrappers.harness import Launch, Start, Terminal
from wrappers.opencode.channel import teach
from wrappers.terminal.evidence import read_text

LAST_PROMPTED = "conversation"


def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    """It opens a port only if the person's configuration says so, and then that has a password."""
    from wrappers.opencode.launch import guarded_environment

    guarded = guarded_environment(environment, prompted=f"{start.folder}/{LAST_PROMPTED}")
    chosen = {"model": start.model, "session": start.conversation, "prompt": start.opening}
    return Launch(tuple(f"--{name}={value}" for name, value in chosen.items() if value), guarded)


def _conversation(folder: Path, environment: Mapping[str, str]) -> str | None:
    return read_text(folder / LAST_PROMPTED) or None


def _obstacle(environment: Mapping[str, str]) -> str | None:
    from wrappers.opencode.launch import with_plugin

    inline = environment.get("OPENCODE_CONFIG_CONTENT") or "{}"
    if environment.get("OPENCODE_PURE", "").lower() in ("1", "true") or with_plugin(inline, []) == inline:
        return (
            "OpenCode would not load the plugin that makes it ask before commands and edits. "
            "Unset OPENCODE_PURE, and check that OPENCODE_CONFIG_CONTENT, if set, is valid JSON."
        )
    return None


TERMINAL = Terminal(launch=_launch, conversation=_conversation, teach=teach, obstacle=_obstacle)
