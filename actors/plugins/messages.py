"""What the plugins actor publishes."""

from bus.messages import Message

PLUGINS = "plugins"


class PluginChanged(Message, frozen=True):
    """Published once the shelf shows that a plugin was installed, switched, set, updated or removed."""

    plugin: str
