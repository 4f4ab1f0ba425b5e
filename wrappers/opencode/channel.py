"""How OpenCode is given Outrider's tools: by inline configuration, which unlike ACP can raise the timeout."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from wrappers.accounts import with_variables, write_private
from wrappers.channel import LONGEST_CALL_SECONDS, SERVER, TOOL, url_of
from wrappers.harness import Channel, Launch, Start

OUR_TOOL = f"{SERVER}_{TOOL}"
CONFIG = "OPENCODE_CONFIG_CONTENT"


def teach(launch: Launch, channel: Channel, start: Start, environment: Mapping[str, str]) -> Launch:
    write_private(file := Path(start.folder, "tool-token"), channel.token)  # commands inherit the configuration
    server = {
        "type": "remote",
        "url": url_of(channel),
        "headers": {"Authorization": f"Bearer {{file:{file}}}"},
        "oauth": False,
        "timeout": LONGEST_CALL_SECONDS * 1000,
    }
    with suppress(ValueError, TypeError, AttributeError):  # OpenCode says what is wrong with the person's own
        config = json.loads(launch.environment[CONFIG])
        config["mcp"] = {**config.get("mcp", {}), SERVER: server}
        return with_variables(launch, **{CONFIG: json.dumps(config, ensure_ascii=False)})
    return launch
