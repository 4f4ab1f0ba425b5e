"""Codex keeps its login in its home, so an account is a home of links to everything else."""

import json
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from wrappers.accounts import Credential, Isolation, make_folders, mirror, with_variables, write_private
from wrappers.codex.terminal import home_of
from wrappers.harness import Launch
from wrappers.terminal.evidence import read_text

AUTH = "auth.json"
PRIVATE = ("auth.*", "secrets", "shell_snapshots", "models_cache.json", "app-server-*", "*.sqlite*")
"""Snapshots hold the environment. The databases are shared by a variable, which also covers those made later."""
SHARED_FOLDERS = ("sessions", "archived_sessions", "thread-writer-locks", "memories", "rules", "skills", "log")
SHARED_FILES = ("config.toml", "history.jsonl", "session_index.jsonl", "installation_id")
OWN_CREDENTIALS = ("experimental_bearer_token", "auth", "aws")
IN_A_FILE = '--config=cli_auth_credentials_store="file"'


class CodexIsolation(Isolation):
    inherited = ("OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN")

    def enter(self, launch: Launch, credential: Credential) -> Launch:
        shared, home = home_of(self.environment), credential.folder / "home"
        make_folders(shared, SHARED_FOLDERS)
        mirror(shared, home, private=PRIVATE, files=SHARED_FILES)
        databases = self.environment.get("CODEX_SQLITE_HOME") or str(shared)
        launch = with_variables(launch, CODEX_HOME=str(home), CODEX_SQLITE_HOME=databases)
        options = [IN_A_FILE]
        if credential.key and (variable := self._provider.get("env_key")):
            launch = with_variables(launch, **{variable: credential.key})
            options.append(f'--config=shell_environment_policy.set.{variable}=""')
        elif credential.key:
            write_private(home / AUTH, json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": credential.key}))
        # After the subcommand, since options there replace those before it.
        verb = launch.arguments[:1] if launch.arguments[:1] == ("resume",) else ()
        return replace(launch, arguments=(*verb, *options, *launch.arguments[len(verb) :]))

    def obstacle(self, *, login: bool, cwd: str | None = None) -> str | None:
        provider = self._provider
        takes_it = not login if "env_key" in provider else provider.get("requires_openai_auth")
        if takes_it and not any(name in provider for name in OWN_CREDENTIALS):
            return None
        return f"The model provider in Codex's config.toml takes no {'login' if login else 'key from an account'}."

    def login_arguments(self, credential: Credential) -> tuple[str, ...]:
        return IN_A_FILE, "login", "--device-auth"  # the person's browser may be on another machine

    def is_logged_in(self, folder: Path) -> bool:
        return (folder / "home" / AUTH).exists()

    @cached_property
    def _provider(self) -> dict[str, Any]:
        try:
            config = tomllib.loads(read_text(home_of(self.environment) / "config.toml"))
            name = config.get("model_provider", "openai")
            return {"requires_openai_auth": True} if name == "openai" else dict(config["model_providers"][name])
        except (ValueError, LookupError, TypeError):
            return {}
