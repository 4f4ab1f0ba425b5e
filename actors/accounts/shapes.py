"""Accounts and pools, as they are stored and shown. None of these holds a secret."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

AccountName = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]*$(?!\n)", max_length=40)]
Provider = Annotated[str, Meta(pattern=r"^[\w][\w.-]*$(?!\n)", max_length=100)]
Members = Annotated[tuple[AccountName, ...], Meta(min_length=1, max_length=50)]
Kind = Literal["default", "key", "login"]


class Account(Struct, frozen=True):
    """``default`` is the agent's own login. A ``problem`` says why no agent can start under the account."""

    harness: str
    name: str
    kind: Kind
    provider: str | None = None
    problem: str | None = None


class Pool(Struct, frozen=True):
    """Accounts in order of preference. With ``move``, a conversation whose quota is spent goes on under another.

    It goes from a subscription to a metered key only with ``to_metered``.
    """

    harness: str
    name: str
    accounts: tuple[str, ...]
    move: bool = False
    to_metered: bool = False


class AccountKinds(Struct, frozen=True):
    """What can be added for a harness. A refusal says why that kind cannot."""

    harness: str
    needs_provider: bool
    key_refusal: str | None
    login_refusal: str | None


class HostAccounts(Struct, frozen=True):
    """Accounts and pools of a harness share one set of names."""

    accounts: list[Account]
    pools: list[Pool]
    kinds: list[AccountKinds]
