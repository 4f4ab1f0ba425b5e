"""Limits on a fleet's hosts, logins, accounts and usage."""

import time
from unittest.mock import MagicMock, Mock

from actors.fleet.roster import Roster, check_name
from actors.journal.messages import Payer
from bus.net.link import Link
from gateway.logins import Logins
from tests.limits.table import count, elsewhere, fits, size
from tests.support.ledger import charge
from wrappers.timeline.charges import Charge

elsewhere(
    "Forwarded connections of a host",
    "actors.ports.MAX_CONNECTIONS",
    "tests/fleet/test_forward.py",
    "test_the_socket_needs_a_login_and_keeps_its_limits",
)


@size("An invitation's life")
def invitation_life(rig, n):
    rig.post("/invitations", minutes=n / 60)


@count("Open invitations", "actors.fleet.roster.MAX_INVITATIONS", shrunk=3)
def invitations(rig, n):
    Roster(rig.folder / "fleet.json", "hub").invite(str(n), time.time() + 600, ())


def label(rig, labels):
    rig.patch("/hosts/local", add_labels=labels)
    rig.patch("/hosts/local", remove_labels=labels)


@size("Labels on a host")
def labels(rig, n):
    label(rig, list(map(str, range(n))))


@size("A label")
def label_length(rig, n):
    label(rig, ["x" * n])


@fits("Open login links")
def login_links(rig, n):
    logins = Logins(rig.folder / "logins.json")
    codes = [logins.new_code() for _ in range(n)]
    return logins.redeem(codes[0], "a browser")


def add_account(rig, name, key="a-dummy-key"):
    rig.put(f"/accounts/claude/{name}", key=key)
    return name


@size("An account's name")
def account_name(rig, n):
    add_account(rig, "a" * n)


@size("An account's key")
def key(rig, n):
    add_account(rig, "long", "k" * n)


@size("Accounts in a pool")
def pool(rig, n):
    known = {account["name"] for account in rig.get("/accounts")["accounts"]}
    names = [name if name in known else add_account(rig, name) for name in map(str, range(n))]
    rig.put("/pools/claude/all", accounts=names)


@count("Budgets", "actors.budgets.actor.MAX_BUDGETS", shrunk=3)
def budgets(rig, n):
    rig.put("/budgets", scope="project", target=f"/elsewhere/{n}", tokens=1000)


@size("Groups in a host's sum of usage", "actors.ledger.reading.MAX_GROUPS", shrunk=2)
def groups(rig, n):
    for each in range(n):
        charge(rig.host, Payer("codex", f"s{each}", "/many"), Charge(str(each), 1, None, "model", input=1))
    rig.get("/usage", by="session", project="/many")


@size("A search's text")
def search(rig, n):
    rig.get("/search", text=("some words " * n)[:n])


@size("A host's name")
def name(rig, n):
    check_name("h" * n)


@size("One message between hosts", "bus.net.link.MAX_ENVELOPE", shrunk=2**20)
def envelope(rig, n):
    link = MagicMock()
    Link.send(link, Mock(to="far/host"), bytes(n))
    if link._node.bounce.called:
        raise link._node.bounce.call_args.args[1]
