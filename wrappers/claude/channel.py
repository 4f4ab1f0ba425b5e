"""How Claude Code is given Outrider's tools, in a chat and in a terminal alike."""

import json
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from wrappers.accounts import write_private
from wrappers.channel import LONGEST_CALL_SECONDS, SERVER, TOOL, url_of
from wrappers.harness import Channel, Launch, Start

OUR_TOOL = f"mcp__{SERVER}__{TOOL}"


def teach(launch: Launch, channel: Channel, start: Start, environment: Mapping[str, str]) -> Launch:
    """Both options add to what the person has configured."""
    server = {
        "type": "http",
        "url": url_of(channel),
        "headers": {"Authorization": f"Bearer {channel.token}"},
        "timeout": LONGEST_CALL_SECONDS * 1000,
        "alwaysLoad": True,  # otherwise the model must search for the tool
    }
    write_private(file := Path(start.folder, "mcp.json"), json.dumps({"mcpServers": {SERVER: server}}))
    return replace(launch, arguments=(f"--mcp-config={file}", f"--allowedTools={OUR_TOOL}", *launch.arguments))
