"""The demo agent is plain ACP, except that we know how far its "always" reaches, and where it can branch."""

from wrappers.acp.state import AcpState
from wrappers.acp.wrapper import AcpWrapper
from wrappers.channel import SERVER, as_ours
from wrappers.prompt import Prompt
from wrappers.timeline.items import Tool
from wrappers.wrapper import Json

ANYWHERE = "anywhere"
"""The demo remembers nothing, so a whole copy of its conversation equals a copy up to any place."""


class DemoWrapper(AcpWrapper[AcpState]):
    channel_query = ""

    def always(self, tool: Tool, options: list[Json]) -> Json | None:
        return options[0]

    def revise_tool(self, tool: Tool, update: Json) -> Tool:
        tool = super().revise_tool(tool, update)
        return as_ours(tool) if tool.name == SERVER else tool

    def prompt(self, prompt: Prompt) -> None:
        assert self.state.session
        self.timeline.reach(self.state.session, ANYWHERE)
        super().prompt(prompt)
