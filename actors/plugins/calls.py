"""Calls in both directions between a host and a plugin's server, whose actor is ``plugin/ID``."""

from typing import Any, Literal

from msgspec import Struct

from actors.plugins.news import PluginReport
from bus.messages import Ask, Secret

PLUGIN, WAKER = "plugin", "plugin-waker"

ServerState = Literal["inactive", "starting", "running", "restarting", "parked"]
LogSource = Literal["host", "stderr", "stdout"]


class CallPlugin(Ask[Any], frozen=True):
    """A JSON-RPC request to the server, which starts if need be."""

    method: str
    params: Secret[Any] = None


class PluginCalls(Ask[Any], frozen=True):
    """A JSON-RPC request of the server. Its own host's gateway checks it against the plugin's capabilities."""

    plugin: str
    method: str
    params: Secret[Any] = None


class PluginServer(Struct, frozen=True):
    """A plugin's process on one host. ``reason`` says why it does not run. ``status`` is its own word."""

    plugin: str
    host: str
    state: ServerState
    reason: str | None
    confined: bool
    unconfined_because: str | None
    status: PluginReport


class PluginLogLine(Struct, frozen=True):
    """``host`` marks the host's own notes, and ``stdout`` a line there that was no JSON-RPC."""

    number: int
    time: int
    source: LogSource
    text: str


class ReadPluginServer(Ask[PluginServer], frozen=True):
    pass


class RestartPluginServer(Ask[PluginServer], frozen=True):
    pass


class ReadPluginLog(Ask[list[PluginLogLine]], frozen=True):
    after: int
    limit: int
