"""Which of a pool's accounts to take. No I/O."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from msgspec import Struct

from actors.accounts.shapes import Kind, Pool
from actors.quota.shapes import AccountQuota

UNKNOWN_ROOM = 0.5
"""An account of which nothing is known comes after a fresh one, and before one that is mostly spent."""


class Member(Struct, frozen=True):
    kind: Kind
    quota: AccountQuota
    problem: str | None = None

    @property
    def name(self) -> str:
        return self.quota.account

    @property
    def room(self) -> float:
        return UNKNOWN_ROOM if self.quota.room is None else self.quota.room

    @property
    def is_open(self) -> bool:
        return not (self.problem or self.quota.blocked)

    @property
    def may_be_metered(self) -> bool:
        """The agent's own login could be a key, until it reports a subscription's windows."""
        return self.kind == "key" or (self.kind == "default" and not self.quota.windows)


def best(members: Iterable[Member]) -> Member | None:
    """The open one with the most room, subscriptions first, or else the first to reset. Order breaks ties."""
    usable = [each for each in members if not each.problem]
    if open_ones := [each for each in usable if each.is_open]:
        return max(open_ones, key=lambda each: (not each.may_be_metered, each.room))
    return min(usable, key=lambda each: each.quota.blocked_until or float("inf"), default=None)


def reachable(pool: Pool, members: Sequence[Member], current: Member) -> list[Member]:
    """Those under which a conversation may go on without the person."""
    if not pool.move:
        return [current]
    may_pay = pool.to_metered or current.kind == "key"
    return [each for each in members if may_pay or not each.may_be_metered or each.name == current.name]


def standing(member: Member) -> str:
    quota = member.quota
    if member.problem:
        return f"{member.name}: {member.problem}"
    if quota.blocked_until:
        reset = datetime.fromtimestamp(quota.blocked_until / 1000, UTC).astimezone()
        return f"{member.name}: blocked until {reset:%Y-%m-%d %H:%M %Z}."
    if quota.blocked:
        return f"{member.name}: blocked, with no known reset."
    return f"{member.name}: " + ("room unknown." if quota.room is None else f"{quota.room:.0%} left.")


def listed(members: Iterable[Member]) -> str:
    return "\n".join(f"- {standing(each)}" for each in members)
