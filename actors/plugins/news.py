"""What a plugin has to say to open pages. A host's gateway publishes it, and its uplink passes it on to the hub's."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from actors.session.messages import GATEWAY
from bus.messages import Ask, Message, Secret
from wrappers.plugin.contributions import Name

NoticeText = Annotated[str, Meta(pattern=r"\S", max_length=500)]
Level = Literal["info", "error"]


class PluginReport(Struct, frozen=True, forbid_unknown_fields=True):
    """What a server says of itself, for as long as it runs."""

    text: Annotated[str, Meta(max_length=500)] = ""
    url: Annotated[str, Meta(pattern=r"^https?://\S+$(?!\n)", max_length=500)] | None = None
    level: Level = "info"


class Said(Struct, frozen=True):
    plugin: str
    host: str


class PluginNotice(Said, frozen=True, tag="plugin_notice"):
    """To be shown to the person, with the plugin's name."""

    text: NoticeText
    level: Level


class PluginPublished(Said, frozen=True, tag="plugin_message"):
    """One of the messages that the plugin declares."""

    name: Name
    data: Any


class PluginReported(Said, frozen=True, tag="plugin_status"):
    """Replaces the plugin's status on that host."""

    status: PluginReport


News = PluginNotice | PluginPublished | PluginReported


class PluginSays(Message, frozen=True):
    from_hosts: ClassVar[str] = GATEWAY
    news: Secret[News]


class ReadPluginReport(Ask[PluginReport], frozen=True):
    plugin: str


class ForgetPluginReport(Message, frozen=True):
    """Its server has stopped."""

    plugin: str
