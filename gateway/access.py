"""Who is calling, and from where."""

import os
from ipaddress import ip_address
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct
from starlette.requests import HTTPConnection

from bus.messages import Refusal
from gateway.browsers import browser_name
from gateway.logins import Logins
from gateway.shapes import Login
from gateway.site import Site, is_loopback, network_addresses
from gateway.version import PLUGIN_FILES
from wrappers.process.agent import RUN_VARIABLE

PEER_PID = "peer_pid"
"""In a connection's state, if it came over the Unix socket."""


class Caller(Struct, frozen=True):
    """The person, unless ``agent`` names the session in whose process tree the caller runs."""

    login: Login | None = None
    agent: str | None = None

    @property
    def kind(self) -> Literal["browser", "token", "local", "agent"]:
        return self.login.kind if self.login else "agent" if self.agent else "local"

    @property
    def name(self) -> str:
        if self.login:
            return browser_name(self.login.name) if self.login.kind == "browser" else self.login.name
        return self.agent or "local"


class Gatekeeper:
    def __init__(
        self, logins: Logins, site: Site, names: set[str], everywhere: bool, direct: Site | None = None
    ) -> None:
        """``site`` is where people reach this host, and ``names`` are other names that it goes by.

        ``everywhere`` says that it listens on all addresses, and that ``site`` is only the nearest of them.
        ``direct`` is where a program on this machine reaches it, if that is not ``site``.
        """
        self.logins = logins
        self.site = site
        self.direct = direct or site
        self._everywhere = everywhere
        self.names = {"localhost", site.name, *(name.lower() for name in names)}
        self.announced: dict[str, Site] = {}
        """Where people also reach it, by the plugin that has opened the way."""

    @property
    def _sites(self) -> tuple[Site, ...]:
        return self.site, *self.announced.values()

    def is_secure_for(self, connection: HTTPConnection) -> bool:
        return any(site.is_secure_for(connection) for site in self._sites)

    def login_link(self, site: Site | None = None) -> str:
        return f"{site or self._announced_with_tls() or self.site}/login?code={self.logins.new_code()}"

    def _announced_with_tls(self) -> Site | None:
        return next((site for site in self.announced.values() if site.origin.startswith("https:")), None)

    def site_for_others(self, connection: HTTPConnection) -> Site:
        """Where another device is most likely to reach this host."""
        if self.announced:
            return self._announced_with_tls() or next(iter(self.announced.values()))
        if not self._everywhere:
            return self.site
        if PEER_PID not in connection.scope["state"] and not is_loopback(connection.url.hostname or ""):
            return Site(self._origin(connection))
        addresses = network_addresses()
        return Site(self.site.origin.replace(self.site.name, addresses[0])) if addresses else self.site

    def cookie_name(self, connection: HTTPConnection) -> str:
        """Browsers share cookies between ports, and two hosts may run on one machine or behind one proxy."""
        port = urlsplit("//" + connection.headers.get("host", "")).port or 0
        return f"outrider_{port}{self.site.prefix.replace('/', '_')}"

    def check_source(self, connection: HTTPConnection) -> None:
        """Refuse another site's page, and another site's name that was pointed at this address."""
        if PEER_PID in connection.scope["state"]:
            return
        host = connection.headers.get("host", "")
        if not self._is_ours(host):
            raise Refusal(
                "forbidden", f"This host is not known as {host!r}. To use that name, set `url` in config.toml."
            )
        origin = connection.headers.get("origin")
        if origin == "null" and connection.scope["path"].removeprefix(self.site.prefix).startswith(PLUGIN_FILES):
            return  # a plugin's frame, which has its own key
        if origin not in (None, self._origin(connection), *(site.origin for site in self._sites)):
            raise Refusal("forbidden", f"Pages of {origin!r} may not use this host.")

    def identify(self, connection: HTTPConnection) -> Caller:
        if PEER_PID in (state := connection.scope["state"]):
            return _local_caller(state[PEER_PID])
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        secret = (
            token.strip() if scheme.lower() == "bearer" else connection.cookies.get(self.cookie_name(connection), "")
        )
        if login := self.logins.use(secret):
            return Caller(login)
        raise Refusal("unauthorized", "Log in: `outrider url` prints a link, and `outrider token create` a token.")

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            name, _ = parts.hostname, parts.port
            names = self.names | {site.name for site in self.announced.values()}
            return name in names or ip_address(name or "") is not None  # an address cannot be rebound
        except ValueError:
            return False

    def _origin(self, connection: HTTPConnection) -> str:
        """Behind a proxy with TLS, the same name over plain HTTP is another site: anyone on the path can forge it."""
        return f"{'https' if self.is_secure_for(connection) else 'http'}://{connection.headers.get('host', '')}"


def _local_caller(pid: int) -> Caller:
    import psutil

    from wrappers.process.tree import run_of

    try:
        run = run_of(pid) if pid else None  # 0: the caller is outside our pid namespace, so in no tree of ours
    except psutil.NoSuchProcess:
        raise Refusal("forbidden", "The process that connected has ended, so it cannot be identified.") from None
    # A host that an agent started for its own work belongs to that agent.
    if run is None or run == os.environ.get(RUN_VARIABLE):
        return Caller()
    if Path(run).parent.parent.name == "helpers":
        raise Refusal("forbidden", "A plugin's server or a helper daemon may not use the local socket.")
    return Caller(agent=Path(run).stem)
