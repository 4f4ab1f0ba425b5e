"""What Codex says of its MCP servers."""

import re

from wrappers.timeline.health import fault
from wrappers.timeline.items import Notice
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

_NOISE = re.compile(r"MCP client for `[^`]*` failed to start: |MCP startup failed: |Send message error Transport \S+ ")


def server_changed(timeline: Timeline, params: Json) -> None:
    server = fault("mcp_server", params["name"], _NOISE.sub("", params.get("error") or ""))
    faults = [known for known in timeline.facts.faults if known.name != server.name]
    if params["status"] == "failed":
        faults.append(server)
        timeline.add(Notice("agent_warning", f"The MCP server {server.name} did not start.", server.reason, "warning"))
    timeline.report_faults("mcp_server", faults)
