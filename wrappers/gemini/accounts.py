"""Gemini CLI takes a key from its environment, unless its settings choose another way of signing in."""

import re
import shlex
import sys
from pathlib import Path

from wrappers.accounts import Credential, Isolation, with_variables, write_private
from wrappers.gemini.terminal import config_folder
from wrappers.harness import Launch
from wrappers.terminal.evidence import read_text

SYSTEM_FOLDER = "/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli"
CHOSEN_WAY = re.compile(r'"selectedType"\s*:\s*"(?!gemini-api-key")([\w-]+)"')
HIDE_KEY = '[ -z "${GEMINI_CLI-}" ] || unset GEMINI_API_KEY\n'
"""It runs commands in bash, and marks them with that variable. A bash script that starts Gemini keeps the key."""


class GeminiIsolation(Isolation):
    inherited = ("GOOGLE_API_KEY", "GOOGLE_GENAI_USE_GCA", "GOOGLE_GENAI_USE_VERTEXAI", "GEMINI_CLI")

    def enter(self, launch: Launch, credential: Credential) -> Launch:
        assert credential.key
        script, own_script = credential.folder / "bash-env", self.environment.get("BASH_ENV")
        write_private(script, HIDE_KEY + (f". {shlex.quote(own_script)}\n" if own_script else ""))
        return with_variables(launch, GEMINI_API_KEY=credential.key, BASH_ENV=str(script))

    def obstacle(self, *, login: bool, cwd: str | None = None) -> str | None:
        if login:
            return "Gemini CLI has no login command, and no place for a second login alone. Use an API key."
        system = Path(self.environment.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{SYSTEM_FOLDER}/settings.json")
        files = [system, system.with_name("system-defaults.json"), config_folder(self.environment) / "settings.json"]
        for file in [*files, *([Path(cwd, ".gemini/settings.json")] if cwd else [])]:
            if way := CHOSEN_WAY.search(read_text(file)):  # no option or variable outranks it
                return f"Gemini CLI would ignore a key, since {file} signs it in with {way[1]}."
        return None
