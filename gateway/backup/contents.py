"""What an archive holds. Every entry of a home is named here, which a test checks."""

from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct

Kind = Literal["data", "credential", "transient"]

FORMAT = 1
MANIFEST, END = "manifest.json", "end"
"""The first and the last member. tar itself takes a cut between two members for the end."""
LEFT_OUT_HEADER = "outrider-left-out"
MAKING_SECONDS = 3_600.0

KIND_OF: dict[str, Kind] = {
    "journal.db": "data",
    "workflows.db": "data",
    "config.toml": "data",
    "budgets.json": "data",
    "prices.toml": "data",
    "drafts": "data",
    "attachments": "data",
    "terminals": "data",
    "published": "data",
    "plugins": "data",
    "changes": "data",
    "worktrees": "data",
    "logs": "data",
    "guard": "data",
    "jobs": "data",
    "keeper.json": "data",
    "accounts.json": "data",
    "logins.json": "credential",
    "plugin-secrets.json": "credential",
    "push.json": "credential",
    "tls-cert.pem": "credential",
    "tls-key.pem": "credential",
    "fleet.json": "credential",
    "membership.json": "credential",
    "accounts": "transient",  # keys and logins never leave their host
    "runs": "transient",  # with the secrets of each launch
    "keeper": "transient",  # with the password of each server
    "uploads": "transient",
    "quota.json": "transient",
    "remembered": "transient",
    "backups": "transient",
    "search": "transient",
    "ballast": "transient",
    "loop-stack.txt": "transient",
    "tools.port": "transient",
    "host.log": "transient",
    "host.lock": "transient",
    "host.sock": "transient",
    "catalogue.db*": "transient",
    "journal.db-*": "transient",
    "workflows.db-*": "transient",
    "*.new": "transient",
}
NOT_DATA = ("attachments/.uploads", "guard/helpers", "jobs/runs")
"""Parts of entries that are data otherwise. A helper daemon's record holds its environment."""


class Manifest(Struct, frozen=True):
    """``home`` is where the data was, and ``created`` is in epoch milliseconds."""

    format: int
    version: str = ""
    created: int = 0
    home: str = ""


class BackupError(Exception):
    """An archive cannot be made or used, for a reason that the person can mend."""


def kind_of(name: str) -> Kind | None:
    return next((kind for pattern, kind in KIND_OF.items() if fnmatchcase(name, pattern)), None)
