"""What a host asks the hub, for a session that uses the tools of a plugin on the hub."""

from typing import Any

from msgspec import Struct

from bus.messages import Ask, Secret
from wrappers.plugin.contributions import PluginTool


class OfferedTool(Struct, frozen=True):
    """With ``asks``, a call needs the person's approval."""

    plugin: str
    tool: PluginTool
    asks: bool

    @property
    def name(self) -> str:
        return f"{self.plugin}.{self.tool.name}"


class ListHubTools(Ask[list[OfferedTool]], frozen=True):
    pass


class CallHubTool(Ask[Any], frozen=True):
    """Repeating it under the same ``id`` gives the first call's outcome."""

    id: str
    session: str
    name: str
    arguments: Secret[dict[str, Any]]
