"""The fleet actor: lists, invites, labels, drains and revokes hosts. Without a bus, its fleet is its own host."""

import logging
import socket
import time
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from actors.clock import now
from actors.fleet.messages import (
    ChangeHost,
    FindHost,
    Host,
    HostRevoked,
    Invitation,
    Invite,
    ListHosts,
    ReportVitals,
    RevokeHost,
    Uplink,
)
from actors.fleet.roster import Roster
from actors.machine import Machine
from actors.vitals import Vitals, measure_vitals
from bus.actor import LoopActor, handler
from bus.address import Listen, host_of
from bus.messages import LinkChanged, Refusal
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell

if TYPE_CHECKING:
    from bus.net.hub import Hub
    from bus.net.spoke import Spoke

log = logging.getLogger(__name__)
SAVE_SECONDS = 1.0
SEEN_SAVE_SECONDS = 60.0
MAX_LABELS = 100


class Standing(Struct, frozen=True):
    """This host's place in a fleet: a hub that listens on ``bus``, a member with a ``spoke``, or neither."""

    version: str
    roster: Roster
    hub: "Hub | None" = None
    bus: Listen | None = None
    spoke: "Spoke | None" = None


class FleetActor(LoopActor):
    def __init__(self, cell: Cell, machine: Machine, standing: Standing) -> None:
        super().__init__(cell)
        self._machine = machine
        self._standing = standing
        self._roster = standing.roster
        self._peers = standing.hub.peers if standing.hub else {}
        self._vitals: dict[str, Vitals] = {}
        self._save_is_due = False

    def started(self) -> None:
        if self._standing.hub:
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(OFFICE)))
            self.later(SEEN_SAVE_SECONDS, self._keep_last_seen)

    def stopped(self) -> None:
        for name in self._peers:
            self._roster.members[name].last_seen = now()
        if self._standing.hub:
            self._try_to_save()

    # Reading

    @handler
    def list_hosts(self, message: ListHosts) -> list[Host]:
        members = sorted(self._roster.members)
        return [self._describe(name) for name in (members if message.members_only else (self.node.name, *members))]

    @handler
    def find_host(self, message: FindHost) -> Host:
        return self._describe(message.name)

    def _describe(self, name: str) -> Host:
        member, peer, standing = self._roster.member(name), self._peers.get(name), self._standing
        host = Host(
            name=name,
            state="draining" if member.draining else "online",
            labels=tuple(sorted(member.labels)),
            draining=member.draining,
            last_seen=now(),
        )
        if name == self.node.name:
            uplink = standing.spoke and Uplink(standing.spoke.address, standing.spoke.hub, standing.spoke.problem)
            bus = standing.bus and str(standing.bus)
            return replace(
                host, local=True, version=standing.version, vitals=measure_vitals(self._machine), bus=bus, hub=uplink
            )
        if peer is None:
            problem = self._roster.why_absent(name).reason
            return replace(
                host, state="unreachable", problem=problem, version=member.version, last_seen=member.last_seen
            )
        return replace(
            host,
            state="incompatible" if peer.conflict else host.state,
            problem=peer.conflict,
            version=peer.version,
            round_trip_ms=peer.round_trip_ms,
            clock_ahead_ms=peer.clock_ahead_ms,
            vitals=self._vitals.get(name),
        )

    # Changing

    @handler
    def invite(self, message: Invite) -> Invitation:
        from bus.net.enrolment import write_code
        from bus.net.keys import Ticket, new_secret_key, public_key

        if self._standing.spoke:
            raise Refusal(
                "no_bus", f"This host has joined the hub at {self._standing.spoke.address}. Invite from there."
            )
        if self._standing.bus is None:
            raise Refusal(
                "no_bus", "This host takes no others. Start it with `--bus 0.0.0.0:7434`, or set `bus` in config.toml."
            )
        address = message.address or str(_reachable(self._standing.bus))
        secret, expires = new_secret_key(), time.time() + message.seconds
        self._roster.invite(public_key(secret), expires, message.labels)
        return Invitation(
            write_code(Ticket(address, public_key(self._roster.secret_key()), secret)), address, int(expires * 1000)
        )

    @handler
    def change_host(self, message: ChangeHost) -> Host:
        member = self._roster.member(message.name)
        if self._standing.spoke:
            raise Refusal("unsupported", "Labels and draining belong to the hub. Change them there.")
        labels = (member.labels | set(message.add_labels)) - set(message.remove_labels)
        if len(labels) > MAX_LABELS:
            raise Refusal("too_many", f"A host may have {MAX_LABELS} labels.")
        member.labels = labels
        member.draining = member.draining if message.draining is None else message.draining
        self._roster.save()
        return self._describe(message.name)

    @handler
    def revoke_host(self, message: RevokeHost) -> Host:
        host = self._describe(message.name)
        if host.local:
            raise Refusal("unsupported", f"{host.name} is the host that answers, and cannot revoke itself.")
        self._roster.revoke(host.name)
        if self._standing.hub:
            self._standing.hub.drop(host.name, "it was revoked")
        self.node.publish(self.address, HostRevoked(host.name))
        return host

    # From hosts

    @handler
    def report_vitals(self, message: ReportVitals) -> None:
        self._vitals[host_of(self.sender)] = message.vitals

    @handler
    def link_changed(self, message: LinkChanged) -> None:
        self._vitals.pop(message.host, None)
        if member := self._roster.members.get(message.host):
            member.last_seen = now() - round(message.silent_for * 1000)
            if message.up:
                member.version = self._peers[message.host].version
                self._roster.spend_invitation(member.key)
            self._save_soon()

    def _keep_last_seen(self) -> None:
        """So that it is about right after the hub is killed."""
        self.later(SEEN_SAVE_SECONDS, self._keep_last_seen)
        for name in self._peers:
            self._roster.members[name].last_seen = now()
            self._save_soon()

    def _try_to_save(self) -> None:
        """For what a later save makes up for, so that a full disk does not cost the hub its list of hosts."""
        try:
            self._roster.save()
        except OSError as error:
            log.warning("When the hosts were last seen could not be saved: %s", error)

    def _save_soon(self) -> None:
        def save() -> None:
            self._save_is_due = False
            self._try_to_save()

        if not self._save_is_due:  # a whole fleet connects at once
            self._save_is_due = True
            self.later(SAVE_SECONDS, save)


def _reachable(bus: Listen) -> Listen:
    """For a bus on every interface, the address that another machine is likeliest to reach."""
    if bus.host not in ("0.0.0.0", "::"):
        return bus
    import psutil

    states = psutil.net_if_stats()
    addresses = (
        address.address
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup and not name.startswith(("lo", "docker", "br-", "virbr"))
        for address in addresses
        if address.family == socket.AF_INET
    )
    return Listen(next(addresses, "127.0.0.1"), bus.port)
