"""What the fleet actor is asked, and what hosts tell the hub."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from actors.guard.shapes import HelperReading
from actors.jobs.shapes import ParkedJob
from actors.session.messages import GATEWAY
from actors.vitals import Vitals
from bus.messages import Ask, Message, Secret

FLEET, UPLINK = "fleet", "uplink"

Label = Annotated[str, Meta(pattern=r"^[^\s,]+$(?!\n)", max_length=63)]
HostState = Literal["online", "draining", "unreachable", "incompatible"]


class Uplink(Struct, frozen=True):
    """A host's link to its hub. ``name`` is null while it is down, and ``problem`` then says why."""

    address: str
    name: str | None
    problem: str | None


class Host(Struct, frozen=True, kw_only=True):
    """A machine. ``local`` marks the one that answers. What is not known of an absent host is null.

    ``last_seen`` is in epoch milliseconds by the hub's clock, and ``problem`` says why a host cannot be used.
    """

    name: str
    state: HostState
    local: bool = False
    labels: tuple[str, ...]
    draining: bool
    version: str | None = None
    problem: str | None = None
    last_seen: int | None = None
    round_trip_ms: float | None = None
    clock_ahead_ms: float | None = None
    vitals: Vitals | None = None
    sessions: int = 0
    running: int = 0
    bus: str | None = None  # where a hub listens for hosts
    hub: Uplink | None = None
    parked_helpers: tuple[HelperReading, ...] = ()
    parked_jobs: tuple[ParkedJob, ...] = ()


class Invitation(Struct, frozen=True):
    """``code`` enrols one host, which dials ``address``, until ``expires``."""

    code: Secret[str]
    address: str
    expires: int


class ListHosts(Ask[list[Host]], frozen=True):
    members_only: bool = False


class FindHost(Ask[Host], frozen=True):
    name: str


class Invite(Ask[Invitation], frozen=True):
    seconds: float
    labels: tuple[str, ...] = ()
    address: str | None = None


class ChangeHost(Ask[Host], frozen=True):
    name: str
    add_labels: tuple[str, ...] = ()
    remove_labels: tuple[str, ...] = ()
    draining: bool | None = None


class RevokeHost(Ask[Host], frozen=True):
    name: str


class HostRevoked(Message, frozen=True):
    name: str


class ReportVitals(Message, frozen=True):
    from_hosts: ClassVar[str] = FLEET
    vitals: Vitals


class ReportSessions(Ask[None], frozen=True):
    """The summaries that have changed on the sender's host or, with ``whole``, all of them.

    They travel as a JSON list, which costs a tenth of what CBOR does.
    """

    from_hosts: ClassVar[str] = GATEWAY
    sessions: bytes
    whole: bool
