"""The HTTP API. Importing this package registers every route."""

from gateway.routes import hosts, inbox, logins, meta, ports, sessions, upgrades

__all__ = ["hosts", "inbox", "logins", "meta", "ports", "sessions", "upgrades"]
