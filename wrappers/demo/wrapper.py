"""The demo agent is plain ACP, except that we know how far its "always" reaches."""

from wrappers.acp.state import AcpState
from wrappers.acp.wrapper import AcpWrapper
from wrappers.timeline.items import Tool
from wrappers.wrapper import Json


class DemoWrapper(AcpWrapper[AcpState]):
    def always(self, tool: Tool, options: list[Json]) -> Json | None:
        return options[0]
