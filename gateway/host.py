"""Runs a host: its home, its listeners, and its life from the start to a signal or an upgrade."""

import faulthandler
import gc
import logging
import os
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from ssl import SSLContext

import uvloop

from actors.disk import Disk
from actors.installer.actor import InstallerActor
from actors.installer.messages import INSTALLER
from actors.journal.schema import migrate
from bus.address import Listen, parse_listen
from bus.node import Node
from gateway.access import Gatekeeper
from gateway.app import App
from gateway.assembly import start_actors
from gateway.config import Config, default_name
from gateway.ending import Ending, reap_inherited_children
from gateway.heap import share_one_heap
from gateway.home import Home, StartupError
from gateway.logins import Logins
from gateway.membership import load_membership, open_bus
from gateway.monitoring.logs import LogFile
from gateway.server import Server, listen_locally, listen_tcp
from gateway.services import Services
from gateway.site import Site
from gateway.version import VERSION

log = logging.getLogger(__name__)

OPEN_FILES = 16_384


def run_host(home: Home, config: Config, page: Path, announce: Callable[[str, str], None]) -> bool:
    """Serve on a claimed home until a signal or an upgrade comes, and return whether it was an upgrade.

    ``announce`` gets the host's name and a login link.
    """
    logging.getLogger().addHandler(LogFile(home))
    reap_inherited_children()
    Disk(home.ballast, config.disk_reserve_mb).make_headroom()
    migrate(home.journal)
    _raise_file_limit()
    # Written from the signal's handler, so also when the loop is blocked. Any other program ignores this signal.
    faulthandler.register(signal.SIGURG, home.loop_stack.open("a"), all_threads=False)
    chosen = parse_listen(config.listen) if config.listen else None
    with listen_tcp(chosen) as tcp, listen_locally(home.socket) as local:
        return uvloop.run(_serve(home, config, page, [tcp, local], announce))


async def _serve(
    home: Home, config: Config, page: Path, listeners: list[socket.socket], announce: Callable[[str, str], None]
) -> bool:
    share_one_heap()
    gatekeeper = _gatekeeper(home, config, Listen(*listeners[0].getsockname()[:2]))
    tls = _tls(home, config, gatekeeper) if config.serves_tls else None
    membership = load_membership(home)
    if membership and config.name not in (None, membership.name):
        raise StartupError(f"This host joined its fleet as {membership.name}, and cannot serve as {config.name}.")
    node = Node(membership.name if membership else config.name or default_name())
    services = Services(node, gatekeeper, home)
    if config.tools:
        listeners.append(services.channel.listen())
    start_actors(services, home, config, open_bus(node, home, config, membership))

    ending = Ending()
    if membership:
        node.supervisor.start(INSTALLER, lambda cell: InstallerActor.start(cell, VERSION, ending.restart))
    for number in (signal.SIGINT, signal.SIGTERM):
        node.loop.add_signal_handler(number, ending.stop)
    started = f"Outrider {VERSION} serves as {node.name} at {gatekeeper.site}, with pid {os.getpid()}."
    node.loop.call_later(0.1, log.info, started)  # the log's first entry takes milliseconds, which the start need not
    announce(node.name, gatekeeper.login_link())
    gc.freeze()  # a full collection would otherwise walk every imported module, while tokens wait
    gc.enable()
    try:
        await Server(App(services, page), ending, tls).serve(listeners)
    finally:
        await node.close()
    log.info("The host has stopped.")
    return ending.restarts


def _gatekeeper(home: Home, config: Config, bound: Listen) -> Gatekeeper:
    address = ip_address(bound.host)
    names = set() if address.is_loopback else {socket.gethostname(), f"{socket.gethostname()}.local"}
    if config.listen:
        names.add(parse_listen(config.listen).host)
    reachable = Listen("localhost", bound.port) if address.is_unspecified else bound
    direct = Site.parse(f"{'https' if config.serves_tls else 'http'}://{reachable}")
    site = Site.parse(config.url) if config.url else direct
    return Gatekeeper(Logins(home.logins), site, names, address.is_unspecified and not config.url, direct)


def _tls(home: Home, config: Config, gatekeeper: Gatekeeper) -> SSLContext:
    from gateway.tls import load_tls

    return load_tls(home, config, gatekeeper.site.name, gatekeeper.names)


def _raise_file_limit() -> None:
    """macOS starts at 256, which a hundred sessions and their clients would use up."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES if hard < 0 else min(OPEN_FILES, hard), hard))
