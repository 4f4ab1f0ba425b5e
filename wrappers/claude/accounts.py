"""Claude Code keeps its login in a folder that can be moved by itself."""

import json
import shlex
import sys
from pathlib import Path

from msgspec.structs import replace

from wrappers.accounts import Credential, Isolation, with_variables
from wrappers.harness import Launch

SETTINGS = "--settings="
OTHER_PROVIDERS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY")


class ClaudeIsolation(Isolation):
    inherited = (
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "ANTHROPIC_PROFILE",
        "CLAUDE_CODE_OAUTH_TOKEN",
        "CLAUDE_CODE_OAUTH_REFRESH_TOKEN",
        *(f"CLAUDE_CODE_USE_{provider}" for provider in OTHER_PROVIDERS),
    )

    def enter(self, launch: Launch, credential: Credential) -> Launch:
        # These outrank the person's settings files. A helper keeps the key out of the environment.
        settings = {
            "apiKeyHelper": f"cat {shlex.quote(str(credential.key_file))}" if credential.key_file else "",
            "env": dict.fromkeys(self.inherited, ""),
        }
        arguments = launch.arguments
        if arguments and arguments[0].startswith(SETTINGS):  # only the last such option would count
            settings, arguments = json.loads(arguments[0].removeprefix(SETTINGS)) | settings, arguments[1:]
        launch = replace(launch, arguments=(SETTINGS + json.dumps(settings), *arguments))
        return with_variables(launch, CLAUDE_SECURESTORAGE_CONFIG_DIR=str(credential.folder))

    def login_arguments(self, credential: Credential) -> tuple[str, ...]:
        return "auth", "login", "--claudeai"  # a Console login would put its key in the shared configuration

    def is_logged_in(self, folder: Path) -> bool:
        return sys.platform == "darwin" or (folder / ".credentials.json").exists()  # macOS has it in the keychain
