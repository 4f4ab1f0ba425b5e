"""The HTTP API. Importing this package registers every route."""

from gateway.routes import files, hosts, inbox, logins, meta, ports, push, sessions, terminals, upgrades

__all__ = ["files", "hosts", "inbox", "logins", "meta", "ports", "push", "sessions", "terminals", "upgrades"]
