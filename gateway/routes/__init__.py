"""The HTTP API. Importing this package registers every route."""

from gateway.routes import hosts, logins, meta, ports, sessions, upgrades

__all__ = ["hosts", "logins", "meta", "ports", "sessions", "upgrades"]
