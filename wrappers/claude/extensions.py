"""What Claude Code says of its slash commands, MCP servers and plugins."""

from wrappers.claude.state import ClaudeState
from wrappers.timeline.commands import SlashCommand
from wrappers.timeline.health import NEEDS_LOGIN, fault
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

INTERNAL = "__"
FAILED = {"failed": "", "needs-auth": NEEDS_LOGIN}


class Extensions:
    def __init__(self, timeline: Timeline, state: ClaudeState) -> None:
        self.timeline = timeline
        self.state = state

    def commands_listed(self, listing: Json) -> None:
        self._offer(
            [
                SlashCommand(each["name"], each.get("description") or "", each.get("argumentHint") or "")
                for each in listing.get("commands", ())
            ]
        )

    def turn_began(self, init: Json) -> None:
        self.state.terminal_commands = tuple(map(str, init.get("terminal_slash_commands", ())))
        self._offer(list(self.timeline.state.commands))
        errors = init.get("plugin_errors", ())
        self.timeline.report_faults("plugin", [fault("plugin", each["plugin"], each.get("message")) for each in errors])
        statuses = {server["status"] for server in init.get("mcp_servers", ())}
        self.state.servers_in_doubt = bool(statuses & {*FAILED, "pending"})
        if not self.state.servers_in_doubt:
            self.timeline.report_faults("mcp_server", [])

    def servers_listed(self, servers: list[Json]) -> None:
        """Each also has its configuration, with headers in clear, which must go no further."""
        self.state.servers_in_doubt = any(server["status"] == "pending" for server in servers)
        faults = [
            fault("mcp_server", server["name"], server.get("error") or FAILED[server["status"]])
            for server in servers
            if server["status"] in FAILED
        ]
        self.timeline.report_faults("mcp_server", faults)

    def _offer(self, commands: list[SlashCommand]) -> None:
        hidden = self.state.terminal_commands
        self.timeline.offer(each for each in commands if each.name not in hidden and not each.name.startswith(INTERNAL))
