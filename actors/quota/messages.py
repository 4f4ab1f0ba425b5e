"""What the quota engine is asked and told."""

from typing import Annotated, ClassVar

from msgspec import Meta

from actors.quota.knowledge import Knowledge
from actors.quota.shapes import AccountQuota
from bus.messages import Ask, Message
from wrappers.timeline.quota import Time

QUOTA, ALARMS = "quota", "alarms"
MAX_ACCOUNTS = 1_000


class ListQuotas(Ask[list[AccountQuota]], frozen=True):
    """Every account of which anything is known."""


class ReadRoom(Ask[list[AccountQuota]], frozen=True):
    """These accounts in this order, known or not. ``default`` is that of ``host``, or else of the engine's own.

    The engine waits for nobody, so an actor may wait for this.
    """

    harness: str
    accounts: tuple[str, ...]
    host: str | None = None


class Learn(Message, frozen=True):
    """From a session of the same host."""

    news: Knowledge


class ReportQuotas(Message, frozen=True):
    """All that the sender's host has learnt itself, and what its clock showed as it sent this."""

    from_hosts: ClassVar[str] = QUOTA
    accounts: Annotated[list[Knowledge], Meta(max_length=MAX_ACCOUNTS)]
    clock: Time


class ShareQuotas(Message, frozen=True):
    """From the hub: what all other hosts know of the accounts that hosts have in common."""

    accounts: list[Knowledge]
    clock: Time


class SetAlarm(Message, frozen=True):
    """From a session or the jobs actor of the same host. It replaces that sender's earlier alarm."""

    at: int | None


class ContinueIfDue(Ask[None], frozen=True):
    """To the actor whose alarm has rung."""
