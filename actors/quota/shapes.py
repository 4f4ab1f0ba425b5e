"""An account's quota as clients and pools see it. Times are epoch milliseconds, and what is unknown is null."""

from typing import Literal

from msgspec import Struct

TroubleCause = Literal["quota_spent", "credit_spent", "rate_limited", "overloaded", "unauthorized", "not_logged_in"]


class Trouble(Struct, frozen=True):
    """Why the provider refused a turn at ``at``. ``until`` is the reset, if the agent named one."""

    cause: TroubleCause
    at: int
    until: int | None = None


class Gauge(Struct, frozen=True):
    """One window of an account. Once it ``has_reset``, its use is unknown until an agent tells it anew.

    ``runs_out_at`` is an estimate, given only if the recent pace spends the window before its reset.
    """

    name: str
    minutes: int | None
    used: float | None
    resets_at: int | None
    has_reset: bool
    read_at: int
    runs_out_at: int | None


class AccountQuota(Struct, frozen=True, kw_only=True):
    """What is known of one account.

    ``room`` is the unused share of its fullest window, and 0 while it is ``blocked``. ``trouble`` is what ended its
    latest turn. A passing 429 and an overload do not block it.
    """

    harness: str
    account: str
    host: str | None  # only for ``default``, which is another login on each host
    room: float | None = None
    blocked: bool = False
    blocked_until: int | None = None
    trouble: Trouble | None = None
    windows: tuple[Gauge, ...] = ()
    read_at: int | None = None  # when an agent last told anything of it
