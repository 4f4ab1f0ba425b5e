"""The HTTP API. Importing this package registers every route."""

from gateway.routes import (
    attachments,
    commands,
    composer,
    files,
    hosts,
    inbox,
    logins,
    meta,
    ports,
    push,
    queue,
    sessions,
    settings,
    terminals,
    upgrades,
    worktrees,
)

__all__ = [
    "attachments",
    "commands",
    "composer",
    "files",
    "hosts",
    "inbox",
    "logins",
    "meta",
    "ports",
    "push",
    "queue",
    "sessions",
    "settings",
    "terminals",
    "upgrades",
    "worktrees",
]
