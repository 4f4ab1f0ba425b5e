"""OpenCode keeps its logins in its data folder, so an account is a data folder of links to everything else."""

import json
from pathlib import Path

from wrappers.accounts import Credential, Isolation, make_folders, mirror, with_variables, write_private
from wrappers.harness import Launch
from wrappers.opencode.channel import CONFIG

AUTH = "data/opencode/auth.json"
SHARED_FOLDERS = ("log", "plans", "repos", "snapshot", "storage", "tool-output", "worktree")
SHARED_FILES = ("opencode.db", "mcp-auth.json")
PRIVATE = ("auth.json", "*.db-*")
"""SQLite follows the link to a database, and keeps its log and its locks beside the real file."""


class OpenCodeIsolation(Isolation):
    inherited = ("OPENCODE_AUTH_CONTENT",)
    needs_provider = True

    def enter(self, launch: Launch, credential: Credential) -> Launch:
        chosen = self.environment.get("XDG_DATA_HOME")
        shared, data = (
            Path(chosen or Path(self.environment.get("HOME", ""), ".local/share")),
            credential.folder / "data",
        )
        make_folders(shared / "opencode", SHARED_FOLDERS)
        mirror(shared, data, private=("opencode",))  # MCP servers inherit the variable
        mirror(shared / "opencode", data / "opencode", private=PRIVATE, files=SHARED_FILES)
        if credential.key:
            entry = {"type": "api", "key": credential.key}
            write_private(credential.folder / AUTH, json.dumps({credential.provider: entry}))
        if CONFIG in launch.environment:
            config = json.loads(launch.environment[CONFIG])
            config["plugin"][-1][1]["account"] = {"provider": credential.provider, "data": chosen}
            launch = with_variables(launch, **{CONFIG: json.dumps(config)})
        return with_variables(launch, XDG_DATA_HOME=str(data))

    def obstacle(self, *, login: bool, cwd: str | None = None) -> str | None:
        from wrappers.opencode.terminal import TERMINAL

        return TERMINAL.obstacle(self.environment)  # the plugin is what sets other credentials aside

    def login_arguments(self, credential: Credential) -> tuple[str, ...]:
        return "auth", "login", f"--provider={credential.provider}"

    def is_logged_in(self, folder: Path) -> bool:
        return (folder / AUTH).exists()
