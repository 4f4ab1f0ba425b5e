"""Calls in both directions between a host and a plugin's server, whose actor is ``plugin/ID``."""

from typing import Any

from bus.messages import Ask, Secret

PLUGIN = "plugin"


class CallPlugin(Ask[Any], frozen=True):
    """A JSON-RPC request to the server, which starts if need be."""

    method: str
    params: Secret[Any] = None


class PluginCalls(Ask[Any], frozen=True):
    """A JSON-RPC request of the server. Its own host's gateway checks it against the plugin's capabilities."""

    plugin: str
    method: str
    params: Secret[Any] = None
