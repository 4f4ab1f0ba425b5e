"""What is stored and told of the keeper."""

from typing import Literal

from msgspec import Struct

from actors.branching.shapes import Context
from wrappers.service import KeptTerminal

SWITCH_VARIABLE = "OUTRIDER_KEEPER"

Switch = Literal["unasked", "on", "off", "forced_off"]
ServiceState = Literal["stopped", "starting", "running", "silent", "restarting", "parked"]


class ServiceStatus(Struct, frozen=True):
    """A harness's server. ``helper`` is its name for the guard, and ``memory_mb`` is about what it takes at rest.

    It is ``silent`` while it runs but its event stream is lost. ``reason`` says why it restarts or is parked.
    """

    harness: str
    name: str
    helper: str
    memory_mb: int
    state: ServiceState
    reason: str | None
    terminals: tuple[KeptTerminal, ...]


class KeeperStatus(Struct, frozen=True):
    host: str
    switch: Switch
    services: tuple[ServiceStatus, ...]


class Staged(Struct, frozen=True):
    """A revert that a session has yet to commit. The journal keeps the items that it hides under ``number``."""

    number: int
    turns_left: int
    context: Context  # from before it
