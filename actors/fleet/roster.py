"""The hub's record of its hosts and invitations."""

import re
import time
from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from actors import storage
from bus.messages import Refusal
from wrappers.ages import ago

HOST_NAME = re.compile(r"\w[\w.-]{0,62}")
MAX_INVITATIONS = 2_000


def check_name(name: str) -> str:
    if not HOST_NAME.fullmatch(name) or name == "auto":
        raise ValueError(f"{name!r} cannot name a host: use up to 63 letters, digits, dots and dashes, and not 'auto'")
    return name


class Member(Struct):
    key: str = ""
    labels: set[str] = set()
    draining: bool = False
    last_seen: int | None = None
    version: str | None = None


class _Invited(Struct):
    expires: float
    labels: tuple[str, ...]
    taken_by: str | None = None  # kept until that key connects, since the answer to its enrolment may be lost


class _Stored(Struct):
    version: Literal[1] = 1
    secret_key: str | None = None
    own: Member = field(default_factory=Member)
    members: dict[str, Member] = {}
    invited: dict[str, _Invited] = {}


class Roster:
    """Used on the loop only."""

    def __init__(self, path: Path, own_name: str) -> None:
        self._path = path
        self._own_name = own_name
        self._stored = storage.load(path, _Stored) or _Stored()
        self.members = self._stored.members
        self._names = {member.key: name for name, member in self.members.items()}

    def save(self) -> None:
        self._names = {member.key: name for name, member in self.members.items()}
        storage.save(self._path, self._stored)

    def secret_key(self) -> str:
        from bus.net.keys import new_secret_key

        if self._stored.secret_key is None:
            self._stored.secret_key = new_secret_key()
            self.save()
        return self._stored.secret_key

    def member(self, name: str) -> Member:
        if name == self._own_name:
            return self._stored.own
        if name not in self.members:
            raise self.why_absent(name)
        return self.members[name]

    def invite(self, key: str, expires: float, labels: tuple[str, ...]) -> None:
        invited = self._stored.invited = {
            each: self._stored.invited[each] for each in self._stored.invited if self.is_invited(each)
        }
        if len(invited) >= MAX_INVITATIONS:
            raise Refusal("too_many", f"{MAX_INVITATIONS} invitations are already open.")
        invited[key] = _Invited(expires, labels)
        self.save()

    def revoke(self, name: str) -> None:
        self.spend_invitation(self.members.pop(name).key)
        self.save()

    def spend_invitation(self, key: str) -> None:
        self._stored.invited = {each: entry for each, entry in self._stored.invited.items() if entry.taken_by != key}

    # What the hub's end of the links asks

    def name_of(self, key: str) -> str | None:
        return self._names.get(key)

    def is_invited(self, key: str) -> bool:
        return key in self._stored.invited and self._stored.invited[key].expires > time.time()

    def enrol(self, invitation: str, name: str, key: str) -> None:
        invited = self._stored.invited[invitation]
        if invited.taken_by == key and self.name_of(key) == name:
            return
        if invited.taken_by:
            raise Refusal("rejected", "This invitation was already used. `outrider invite` makes another.")
        try:
            check_name(name)
        except ValueError as error:
            raise Refusal("rejected", str(error)) from None
        others = (each for each in (self._own_name, *self.members) if each != self.name_of(key))
        if name.casefold() in map(str.casefold, others):
            raise Refusal("rejected", f"The fleet already has a host called {name}. Join with another --name.")
        if (known := self.name_of(key)) not in (None, name):
            raise Refusal("rejected", f"This machine is already in the fleet as {known}. Revoke that host first.")
        invited.taken_by = key
        self.members.setdefault(name, Member(key)).labels |= set(invited.labels)
        self.save()

    def why_absent(self, name: str) -> Refusal:
        member = self.members.get(name)
        if member is None:
            return Refusal("no_host", f"There is no host called {name!r}.")
        seen = f"was last seen {ago(member.last_seen)}" if member.last_seen else "has never connected"
        return Refusal("unreachable", f"The host {name} is unreachable, and {seen}.")
