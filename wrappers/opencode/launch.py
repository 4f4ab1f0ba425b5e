"""How OpenCode is started."""

import json
import secrets
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wrappers.harness import HttpSide, Launch, Start
from wrappers.jsonc import parse_jsonc
from wrappers.opencode.locks import expire_abandoned_locks
from wrappers.process.http_side import LOOPBACK, free_port

PLUGIN = Path(__file__).with_name("plugin.js")
# Before it loads any plugin, OpenCode waits for an npm install of its own, which offline retries for over a minute.
IMPATIENT_NPM = {"npm_config_fetch_retries": "0", "npm_config_fetch_timeout": "15000"}


def launch(start: Start, environment: Mapping[str, str]) -> Launch:
    options = {"strict": "on"} if start.must_ask else {}
    return serving(
        "acp", free_port(), guarded_environment(environment, **options) | {"OPENCODE_ENABLE_QUESTION_TOOL": "1"}
    )


def serving(command: str, port: int, guarded: dict[str, str]) -> Launch:
    password = guarded["OPENCODE_SERVER_PASSWORD"]
    credentials = b64encode(f"opencode:{password}".encode()).decode()
    return Launch(
        # Without these flags, ``server`` in the person's configuration could open the port to the network.
        arguments=(command, "--hostname", LOOPBACK, "--port", str(port), "--mdns=false"),
        environment=guarded,
        secrets=(password, credentials),
        http=HttpSide(port, f"Basic {credentials}"),
    )


def guarded_environment(environment: Mapping[str, str], **options: str) -> dict[str, str]:
    """Clear the way for a start, and return the variables that give it a password and our plugin with ``options``."""
    expire_abandoned_locks(environment)
    private = {
        "OPENCODE_SERVER_USERNAME": "opencode",
        "OPENCODE_SERVER_PASSWORD": secrets.token_hex(24),
        **{name: value for name, value in IMPATIENT_NPM.items() if name not in environment},
    }
    config = with_plugin(environment.get("OPENCODE_CONFIG_CONTENT") or "{}", hidden=list(private), **options)
    return {**private, "OPENCODE_CONFIG_CONTENT": config}


def with_plugin(jsonc: str, hidden: list[str], **options: str) -> str:
    """Add our plugin to inline configuration. It keeps the ``hidden`` variables from the agent's commands."""
    try:
        config = parse_jsonc(jsonc)
        ours = [PLUGIN.as_uri(), {"hidden": hidden, **options}]
        return json.dumps({**config, "plugin": [*config.get("plugin", ()), ours]})
    except (ValueError, TypeError):
        return jsonc  # OpenCode says what is wrong with it, or else the wrapper misses the plugin


def plugin_options(environment: Mapping[str, str]) -> dict[str, Any] | None:
    """Return those that ``with_plugin`` gave a process, if Outrider started it."""
    try:
        address, options = json.loads(environment["OPENCODE_CONFIG_CONTENT"])["plugin"][-1]
        return dict(options) if address.endswith(f"/opencode/{PLUGIN.name}") else None
    except (LookupError, ValueError, TypeError, AttributeError):
        return None
