"""Joins a host's accounts with what the quota engine knows of them."""

from actors.accounts.choice import Member, best, listed
from actors.accounts.shapes import Account, Pool
from actors.accounts.store import AccountStore
from actors.quota.messages import QUOTA, ReadRoom
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.harness import Harness


def read_members(actor: Actor, store: AccountStore, harness: Harness, names: tuple[str, ...]) -> list[Member]:
    kinds = (found.kind if isinstance(found := store.find(harness, name), Account) else "key" for name in names)
    quotas = actor.call(actor.node.address(QUOTA), ReadRoom(harness.id, names))
    return [
        Member(kind, quota, store.problem(harness, quota.account)) for kind, quota in zip(kinds, quotas, strict=True)
    ]


def choose_member(actor: Actor, store: AccountStore, harness: Harness, name: str) -> tuple[Member, list[Member]]:
    """Return the account that a new session takes for the name of an account or a pool, and all that it could."""
    found = store.find(harness, name)
    if not isinstance(found, Pool):
        store.credential(harness, name)
    members = read_members(actor, store, harness, found.accounts if isinstance(found, Pool) else (name,))
    if not (chosen := best(members)):
        raise Refusal("no_account", f"No account of the pool {name} can be used.\n{listed(members)}")
    return chosen, members
