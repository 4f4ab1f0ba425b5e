"""The quota engine of one host. It keeps what sessions tell it, and trades that with the other hosts' engines."""

import logging
from pathlib import Path

from actors import storage
from actors.clock import now
from actors.fleet.actor import Standing
from actors.fleet.messages import FLEET, HostRevoked
from actors.quota.knowledge import Knowledge, describe, merge_hosts
from actors.quota.messages import (
    MAX_ACCOUNTS,
    QUOTA,
    Learn,
    ListQuotas,
    ReadRoom,
    ReportQuotas,
    ShareQuotas,
)
from actors.quota.shapes import AccountQuota
from bus.actor import Actor, handler
from bus.address import host_of
from bus.messages import LinkChanged
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell
from wrappers.accounts import DEFAULT_ACCOUNT

log = logging.getLogger(__name__)
SPREAD_SECONDS, SAVE_SECONDS = 0.2, 10.0


class QuotaActor(Actor):
    """What each host has learnt is kept apart, on this host's clock, and merged when someone asks."""

    def __init__(self, cell: Cell, path: Path, standing: Standing) -> None:
        super().__init__(cell)
        self._path = path
        self._standing = standing
        self._hosts: dict[str, list[Knowledge]] = {}
        self._spread_is_due = self._save_is_due = False

    def started(self) -> None:
        try:
            self._hosts = storage.load(self._path, dict[str, list[Knowledge]]) or {}
        except OSError as error:  # agents tell it all again
            log.warning("%s", error)
        for topic in (OFFICE, FLEET):
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(topic)))
        self._report()

    def stopped(self) -> None:
        self._save()

    @handler
    def list_quotas(self, message: ListQuotas) -> list[AccountQuota]:
        merged = merge_hosts(self._hosts.items())
        return [describe(merged[key], key[2] or None, now()) for key in sorted(merged)]

    @handler
    def read_room(self, message: ReadRoom) -> list[AccountQuota]:
        merged = merge_hosts(self._hosts.items())
        blanks = (Knowledge(message.harness, account) for account in message.accounts)
        keyed = ((blank.key(message.host or self.node.name), blank) for blank in blanks)
        return [describe(merged.get(key, blank), key[2] or None, now()) for key, blank in keyed]

    @handler
    def learn(self, message: Learn) -> None:
        host, outcome = self.node.name, message.news.outcome
        merged = merge_hosts([(host, [*self._hosts.get(host, ()), message.news])])
        self._keep(host, list(merged.values())[-MAX_ACCOUNTS:])
        if outcome and outcome.cause:
            self._save()

    # Between hosts

    @handler
    def report_quotas(self, message: ReportQuotas) -> None:
        self._keep_from_sender(message.accounts, message.clock)

    @handler
    def share_quotas(self, message: ShareQuotas) -> None:
        self._keep_from_sender(message.accounts, message.clock)

    @handler
    def link_changed(self, message: LinkChanged) -> None:
        if message.up:
            self._report()

    @handler
    def host_revoked(self, message: HostRevoked) -> None:
        self._keep(message.name, [])

    def _keep_from_sender(self, accounts: list[Knowledge], clock: int) -> None:
        ahead = now() - clock
        self._keep(host_of(self.sender), [each.shifted(ahead) for each in accounts])

    def _keep(self, host: str, accounts: list[Knowledge]) -> None:
        if accounts == self._hosts.get(host, []):
            if host != self.node.name:  # it may be new, and know nothing yet
                self._share_with(host)
            return
        self._hosts[host] = accounts
        if host == self.node.name and self._standing.spoke:
            self._report()
        if self._standing.hub and not self._spread_is_due:
            self._spread_is_due = True
            self.later(SPREAD_SECONDS, self._spread)
        if not self._save_is_due:
            self._save_is_due = True
            self.later(SAVE_SECONDS, self._save)

    def _report(self) -> None:
        if (spoke := self._standing.spoke) and spoke.hub and not spoke.problem:
            self.tell(f"{spoke.hub}/{QUOTA}", ReportQuotas(self._hosts.get(self.node.name, []), now()))

    def _spread(self) -> None:
        self._spread_is_due = False
        for host in list(self._standing.hub.peers if self._standing.hub else ()):
            self._share_with(host)

    def _share_with(self, host: str) -> None:
        peer = self._standing.hub.peers.get(host) if self._standing.hub else None
        if peer and not peer.conflict:
            others = merge_hosts(each for each in self._hosts.items() if each[0] != host).values()
            if common := [each for each in others if each.account != DEFAULT_ACCOUNT]:
                self.tell(f"{host}/{QUOTA}", ShareQuotas(common, now()))

    def _save(self) -> None:
        if self._save_is_due:
            self._save_is_due = False
            try:
                storage.save(self._path, self._hosts)
            except OSError as error:
                log.warning("%s could not be written: %s", self._path, error)
