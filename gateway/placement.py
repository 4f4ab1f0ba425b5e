"""Chooses the host for a new session, and says why."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from actors.accounts.choice import UNKNOWN_ROOM, Member, standing
from actors.accounts.messages import ACCOUNTS, ChooseAccount
from actors.clock import now
from actors.fleet.messages import FLEET, FindHost, Host, ListHosts
from actors.host import HOST, Offer
from actors.quota.messages import QUOTA, ReadRoom
from actors.relay import UNDECIDED
from actors.vitals import Vitals
from bus.messages import Refusal
from gateway.shapes import Needs, NewSession
from wrappers.accounts import DEFAULT_ACCOUNT

if TYPE_CHECKING:
    from gateway.services import Services

OFFER_SECONDS = 3.0
EXPECTED_SECONDS = 0.5
RECENT_SECONDS = 5.0
BRIEFLY_MS = 5 * 60_000
SPARE_SEATS = 200
"""As many as a workflow may take at once."""
AMPLE_MEMORY_MB = 8_192
NAMED_IN_A_REASON = 5
REMEMBERED = 10_000
BLOCKED_PENALTY, FULL_PENALTY = 1_000, 10_000


class Candidate(Struct, frozen=True):
    """A host's fitness for a session. ``reason`` gives its figures if it fits, and otherwise the obstacle."""

    host: str
    fits: bool
    reason: str
    score: float | None = None


class Placement:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._starting: Counter[str] = Counter()
        self._placed: dict[str, str] = {}  # so that a retry goes where the first try went, whatever became of that
        self._recent: dict[tuple[str, str, str, str | None], tuple[Vitals, Member]] = {}

    async def candidates(self, needs: Needs, *, for_run: bool = False) -> list[Candidate]:
        """Return every host, the best first.

        With ``for_run``, one that lately fitted is not asked again, and a full one fits last, since a run can wait.
        """
        hosts = await self._services.ask_host(None, FLEET, ListHosts())
        offers = await asyncio.gather(*(self._offer(host, needs, for_run) for host in hosts))
        _, running = self._services.directory.counts()
        running += self._starting  # read after the offers came, so that sessions which start together spread out

        def judge(host: str, offer: tuple[Vitals, Member] | Refusal) -> Candidate:
            if not isinstance(offer, Refusal):
                return with_quota(rate(host, offer[0], running[host]), offer[1])
            if for_run and offer.code == "host_full":
                return Candidate(host, True, offer.reason, -FULL_PENALTY - self._starting[host])
            return Candidate(host, False, offer.reason)

        found = [judge(host.name, offer) for host, offer in zip(hosts, offers, strict=True)]
        return sorted(found, key=lambda candidate: (not candidate.fits, -(candidate.score or 0)))

    @asynccontextmanager
    async def place(
        self, session: str, wanted: NewSession, *, for_run: bool = False
    ) -> AsyncIterator[tuple[str, str | None]]:
        """Give the host and, if it was chosen here, the reason."""
        known = self._services.directory.get(session)
        host, reason = known.host if known else self._placed.get(session), None
        if host and wanted.host not in (None, "auto", host):
            raise Refusal("conflict", f"A session on {host} already has the id {session}.")
        if host is None:
            host, reason = await self._choose(wanted, for_run)
            host = self._placed.setdefault(session, host)
            if len(self._placed) > REMEMBERED:
                del self._placed[next(iter(self._placed))]
        self._starting[host] += 1
        try:
            yield host, reason
        except Refusal as refusal:
            if refusal.code not in UNDECIDED:
                self._placed.pop(session, None)
            raise
        finally:
            self._starting[host] -= 1

    def expect(self, host: str) -> None:
        """Count a session that another actor is about to start there, until the host has had time to report it."""
        self._starting[host] += 1
        self._services.node.loop.call_later(EXPECTED_SECONDS, self._starting.subtract, [host])

    async def _choose(self, wanted: NewSession, for_run: bool) -> tuple[str, str | None]:
        if wanted.host != "auto" and (wanted.host or not wanted.labels):
            host = await self._services.ask_host(None, FLEET, FindHost(wanted.host or self._services.node.name))
            if obstacle := _obstacle(host, wanted):
                raise obstacle
            if wanted.account:  # an older host would take no notice of it, and use its default
                await self._account(host, wanted)
            return host.name, None
        best, *others = candidates = await self.candidates(wanted, for_run=for_run)
        if not best.fits:
            code = "unreachable" if for_run and await self._may_return(wanted) else "no_fit"
            raise Refusal(code, f"No host fits.\n{_listed(candidates)}")
        return best.host, f"Placed on {best.host}: {best.reason}" + (
            f"\nPassed over:\n{_listed(others)}" if others else ""
        )

    async def _may_return(self, needs: Needs) -> bool:
        """Whether a host that has only lately gone away might fit."""
        hosts = await self._services.ask_host(None, FLEET, ListHosts())
        away = (host for host in hosts if host.state == "unreachable" and now() - (host.last_seen or 0) < BRIEFLY_MS)
        return any(not _obstacle(replace(host, problem=None), needs) for host in away)

    async def _offer(self, host: Host, needs: Needs, for_run: bool) -> tuple[Vitals, Member] | Refusal:
        if obstacle := _obstacle(host, needs):
            return obstacle
        key = host.name, needs.harness, needs.cwd, needs.account
        if for_run and key in self._recent:
            return self._recent[key]
        try:
            vitals = await self._services.ask_host(host.name, HOST, Offer(needs.harness, needs.cwd), OFFER_SECONDS)
            offer = vitals, await self._account(host, needs)
        except Refusal as refusal:
            return refusal
        if for_run and has_seats_to_spare(vitals) and self._recent.setdefault(key, offer) is offer:
            self._services.node.loop.call_later(RECENT_SECONDS, self._recent.pop, key)
        return offer

    async def _account(self, host: Host, needs: Needs) -> Member:
        if needs.account:
            choice = ChooseAccount(needs.harness, needs.account)
            return await self._services.ask_host(host.name, ACCOUNTS, choice, OFFER_SECONDS)
        (quota,) = await self._services.ask_host(None, QUOTA, ReadRoom(needs.harness, (DEFAULT_ACCOUNT,), host.name))
        return Member("default", quota)


def _obstacle(host: Host, needs: Needs) -> Refusal | None:
    if host.problem:
        return Refusal("unreachable", host.problem)
    if host.draining:
        return Refusal("draining", f"The host {host.name} is draining, and takes no new session.")
    if missing := sorted(set(needs.labels) - set(host.labels)):
        return Refusal("no_fit", f"The host {host.name} lacks the label {', '.join(missing)}.")
    return None


def has_seats_to_spare(vitals: Vitals) -> bool:
    return vitals.max_sessions - vitals.agents >= SPARE_SEATS


def rate(host: str, vitals: Vitals, running: int) -> Candidate:
    """Memory counts up to an ample amount. A running session counts as half a busy core, since it mostly waits."""
    score = min(vitals.memory_free_mb, AMPLE_MEMORY_MB) / AMPLE_MEMORY_MB - (vitals.load + running / 2) / vitals.cpus
    figures = (
        f"{vitals.memory_free_mb / 1024:.1f} GiB free, load {vitals.load:g} on {vitals.cpus} cores, {running} running."
    )
    return Candidate(host, True, figures, round(score, 3))


def with_quota(candidate: Candidate, account: Member) -> Candidate:
    """Room weighs as much as memory. A host whose account is blocked comes last, but fits, since a session can wait."""
    if account.quota.room is None:
        return candidate
    score = (candidate.score or 0) + account.room - UNKNOWN_ROOM - BLOCKED_PENALTY * account.quota.blocked
    return Candidate(candidate.host, True, f"{candidate.reason} Account {standing(account)}", round(score, 3))


def _listed(candidates: list[Candidate]) -> str:
    lines = [f"- {candidate.host}: {candidate.reason}" for candidate in candidates[:NAMED_IN_A_REASON]]
    return "\n".join(lines + [f"- and {len(candidates) - len(lines)} more"] * (len(candidates) > len(lines)))
