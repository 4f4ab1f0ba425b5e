"""Claude Code's own interface."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path

from wrappers.claude.channel import teach
from wrappers.harness import Launch, Start, Terminal
from wrappers.terminal.evidence import json_field, read_text

LAST_PROMPT = "prompt.json"


def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    # A hook names the conversation at each prompt, so also after /clear or /resume. The person's hooks still run.
    hook = {"type": "command", "command": f"cat > {shlex.quote(f'{start.folder}/{LAST_PROMPT}')}"}
    chosen = {
        "settings": json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}),
        "permission-mode": None if _chose_a_mode(start.cwd, environment) else "manual",
        "model": start.model,
        "resume": start.conversation,
    }
    options = (f"--{name}={value}" for name, value in chosen.items() if value)
    return Launch((*options, *(("--", start.opening) if start.opening else ())))


def config_folder(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("CLAUDE_CONFIG_DIR") or Path(environment.get("HOME", ""), ".claude"))


def _chose_a_mode(cwd: str, environment: Mapping[str, str]) -> bool:
    own = config_folder(environment)
    files = (own / "settings.json", Path(cwd, ".claude/settings.json"), Path(cwd, ".claude/settings.local.json"))
    return any(json_field(read_text(file), "permissions", "defaultMode") for file in files)


def _conversation(folder: Path, environment: Mapping[str, str]) -> str | None:
    return json_field(read_text(folder / LAST_PROMPT), "session_id")


TERMINAL = Terminal(launch=_launch, conversation=_conversation, teach=teach)
