"""What travels on a link. These shapes never change, so that any two versions can at least name each other."""

from typing import Annotated

from msgspec import Meta, Struct, to_builtins

from bus.codec import pack, unpack

BUS_VERSION = 2
"""Of the envelopes inside. Raised whenever a message between hosts changes so that the other side would misread it."""

MAX_FRAME = 64 * 1024

Short = Annotated[str, Meta(max_length=200)]


class _Frame(Struct, frozen=True, array_like=True, tag=True, gc=False):
    pass


class Enrol(_Frame, frozen=True):
    """Sent under an invitation's key: register ``key`` as the host ``name``."""

    bus_version: int
    version: Short
    name: Short
    key: Short


class Hello(_Frame, frozen=True):
    """A host's first frame under its own key."""

    bus_version: int
    version: Short


class Welcome(_Frame, frozen=True):
    bus_version: int
    version: Short
    hub: Short


class Rejected(_Frame, frozen=True):
    reason: str


class Whole(_Frame, frozen=True):
    envelope: bytes


class Chunk(_Frame, frozen=True):
    """A part of a large envelope, compressed with zstandard."""

    transfer: int
    last: bool
    data: bytes


class Ack(_Frame, frozen=True):
    """This many more bytes have been taken."""

    size: int


class Ping(_Frame, frozen=True):
    sent: float


class Pong(_Frame, frozen=True):
    """``sent`` repeats the ping's, and ``clock`` is the host's time in epoch seconds."""

    sent: float
    clock: Annotated[float, Meta(ge=0, le=1e12)]


Frame = Enrol | Hello | Welcome | Rejected | Whole | Chunk | Ack | Ping | Pong


def write_frame(frame: Frame) -> bytes:
    return pack(to_builtins(frame, builtin_types=(bytes,)))


def read_frame(data: bytes) -> Frame:
    frame: Frame = unpack(data, Frame)
    return frame


def version_conflict(hub: Welcome, host: Hello | Enrol) -> str | None:
    if hub.bus_version == host.bus_version:
        return None
    return (
        f"The hub runs Outrider {hub.version} with bus version {hub.bus_version}, and the host runs "
        f"Outrider {host.version} with bus version {host.bus_version}."
    )
