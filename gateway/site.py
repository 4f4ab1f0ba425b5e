"""Where browsers reach a host: an origin, and the path under which a proxy serves it."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from msgspec import Struct
from starlette.requests import HTTPConnection

DEFAULT_PORTS = {"http": 80, "https": 443}
PATH = re.compile(r"(/[A-Za-z0-9_~-][A-Za-z0-9_~.-]*)*")
OWN_FOLDERS = ("api", "assets", "login")
"""Under a prefix that begins like this, a path that a proxy has stripped would look like one that it has not."""
PREFIXED = "prefixed"
"""In a connection's scope, if its path came with the prefix."""


class Site(Struct, frozen=True):
    origin: str
    prefix: str = ""

    @classmethod
    def parse(cls, url: str) -> "Site":
        parts = urlsplit(url)
        prefix = parts.path.rstrip("/")
        if parts.scheme not in DEFAULT_PORTS or not parts.hostname or parts.query or parts.fragment or parts.username:
            raise ValueError(f"{url!r} is not a URL such as https://example.org or https://example.org/outrider")
        if not PATH.fullmatch(prefix):
            raise ValueError(f"the path {prefix!r} may hold only ASCII letters, digits and _~.- between its slashes")
        if prefix and prefix.split("/")[1] in OWN_FOLDERS:
            raise ValueError(f"the path {prefix!r} begins like one of Outrider's own, so choose another")
        authority = parts.netloc.lower()
        if parts.port == DEFAULT_PORTS[parts.scheme]:  # browsers leave it out
            authority = authority.rpartition(":")[0]
        return cls(f"{parts.scheme}://{authority}", prefix)

    def __str__(self) -> str:
        return self.origin + self.prefix

    @property
    def name(self) -> str:
        return urlsplit(self.origin).hostname or ""

    def strip_prefix(self, connection: HTTPConnection) -> None:
        """A proxy may have done so already."""
        scope = connection.scope
        if self.prefix and f"{scope['path']}/".startswith(f"{self.prefix}/"):
            scope["path"], scope[PREFIXED] = scope["path"].removeprefix(self.prefix), True

    def root_for(self, connection: HTTPConnection) -> str | None:
        """The path of the page, as this browser sees it.

        None for a direct request, which looks just like one from a proxy that strips the prefix and renames the host.
        """
        known = not self.prefix or PREFIXED in connection.scope or self._is_named_by(connection)
        return f"{self.prefix}/" if known else None

    def policy_sources(self, folder: str) -> str:
        """Names a folder in a content security policy, on whatever host: a proxy may hide the name that browsers use.

        A second policy, with ``'self'``, has to pin the host. A browser obeys both.
        """
        return " ".join(f"*:*{prefix}{folder}" for prefix in sorted({"", self.prefix}))

    def is_secure_for(self, connection: HTTPConnection) -> bool:
        return (
            connection.url.is_secure
            or connection.headers.get("x-forwarded-proto") == "https"
            or (self.origin.startswith("https:") and self._is_named_by(connection))
        )

    def _is_named_by(self, connection: HTTPConnection) -> bool:
        return connection.headers.get("host") == urlsplit(self.origin).netloc


def is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return f".{name}".endswith(".localhost")


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses on its networks. Those that home and office routers give out come first."""
    import psutil

    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET and not is_loopback(each.address)
    ]
    return sorted(found, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))
