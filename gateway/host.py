"""Puts a host together, and runs it."""

import faulthandler
import gc
import logging
import os
import re
import resource
import shutil
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from pathlib import Path
from pkgutil import resolve_name
from ssl import SSLContext
from typing import Any

import uvloop
from pykka import ActorRef

from actors.accounts.actor import AccountsActor
from actors.accounts.messages import ACCOUNTS
from actors.accounts.store import AccountStore
from actors.attachments.actor import AttachmentsActor, sweep_daily
from actors.attachments.messages import ATTACHMENTS
from actors.attachments.store import AttachmentStore
from actors.budgets.book import Book
from actors.budgets.messages import BUDGETS
from actors.changes.actor import ChangesActor
from actors.changes.messages import CHANGES
from actors.changes.stores import Stores
from actors.disk import Disk
from actors.drafts.actor import DraftsActor
from actors.drafts.messages import DRAFTS
from actors.files.actor import FilesActor, sweep_uploads
from actors.files.messages import FILES
from actors.fleet.actor import FleetActor, Standing
from actors.fleet.messages import FLEET, UPLINK
from actors.following.shapes import Follow, Job
from actors.git import Git
from actors.guard.actor import GuardActor
from actors.guard.history import History
from actors.guard.messages import GUARD
from actors.handoff.actor import DIGESTS, DigestsActor
from actors.host import HOST, HostActor
from actors.installer.actor import InstallerActor
from actors.installer.messages import INSTALLER
from actors.journal.actor import Journal
from actors.journal.messages import JOURNAL, Charged
from actors.journal.schema import migrate
from actors.keeper.actor import KeeperActor
from actors.keeper.messages import KEEPER
from actors.ledger.shapes import INTAKE, LEDGER
from actors.machine import Machine, absolute_folder
from actors.mentions.actor import MENTIONS, MentionsActor
from actors.ports import PORTS, PortsActor
from actors.quota.actor import QuotaActor
from actors.quota.alarms import AlarmsActor
from actors.quota.messages import ALARMS, QUOTA
from actors.search.shapes import SEARCH
from actors.seats import Seats
from actors.session.actor import SessionActor
from actors.session.messages import GATEWAY, SESSION
from actors.shipping.actor import ShippingActor
from actors.shipping.messages import REFLOGS, SHIPPING
from actors.shipping.reflogs import ReflogsActor
from actors.spool_watcher import SpoolWatcher
from actors.store.messages import CONVERSATIONS, STORE
from actors.terminals import TERMINALS, TerminalsActor
from actors.worktrees.trees import Trees
from bus.address import Listen, parse_listen
from bus.codec import Envelope
from bus.node import Node
from bus.supervisor import Cell, Factory, Policy
from gateway.access import Gatekeeper
from gateway.actor import GatewayActor
from gateway.app import App
from gateway.backup.actor import BACKUP, BackupActor
from gateway.config import Config
from gateway.ending import Ending, reap_inherited_children
from gateway.home import HOME_VARIABLE, TOKEN_VARIABLE, Home, StartupError
from gateway.logins import Logins
from gateway.membership import load_membership, open_bus
from gateway.monitoring.logs import LogFile
from gateway.monitoring.messages import MONITOR
from gateway.push.actor import PushActor
from gateway.push.announcer import announce_inbox
from gateway.push.messages import PUSH
from gateway.remembered import Remembered
from gateway.server import Server, listen_locally, listen_tcp
from gateway.services import Services
from gateway.site import Site
from gateway.version import VERSION

log = logging.getLogger(__name__)

SHARED = Policy(capacity=20_000)
"""For actors that every session or host may write to at once."""
OPEN_FILES = 16_384
FOLLOW_AFTER_SECONDS = 60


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
    gatekeeper = _gatekeeper(home, config, Listen(*listeners[0].getsockname()[:2]))
    tls = _tls(home, config, gatekeeper) if config.serves_tls else None
    membership = load_membership(home)
    if membership and config.name not in (None, membership.name):
        raise StartupError(f"This host joined its fleet as {membership.name}, and cannot serve as {config.name}.")
    node = Node(membership.name if membership else config.name or default_name())
    services = Services(node, gatekeeper, home)
    _start_actors(services, home, _machine(home, config), open_bus(node, home, config, membership))

    ending = Ending()
    if membership:
        node.supervisor.start(INSTALLER, lambda cell: InstallerActor.start(cell, VERSION, ending.restart))
    for number in (signal.SIGINT, signal.SIGTERM):
        node.loop.add_signal_handler(number, ending.stop)
    started = f"Outrider {VERSION} serves as {node.name} at {gatekeeper.site}, with pid {os.getpid()}."
    node.loop.call_later(0.1, log.info, started)  # the log's first entry takes milliseconds, which the start need not
    announce(node.name, gatekeeper.login_link())
    gc.freeze()  # a full collection would otherwise walk every imported module, while tokens wait
    try:
        await Server(App(services, page), ending, tls).serve(listeners)
    finally:
        await node.close()
    log.info("The host has stopped.")
    return ending.restarts


def _start_actors(services: Services, home: Home, machine: Machine, standing: Standing) -> None:
    """They stop in the reverse order."""
    supervisor, remembered = services.node.supervisor, Remembered(home.remembered, services.directory)
    supervisor.start(JOURNAL, lambda cell: Journal.start(cell, home.journal), SHARED)
    supervisor.start(FLEET, lambda cell: FleetActor.start(cell, machine, standing), SHARED)
    supervisor.start(GATEWAY, lambda cell: GatewayActor.start(cell, services, remembered), SHARED)
    if standing.spoke:
        from actors.fleet.uplink import UplinkActor

        supervisor.start(UPLINK, lambda cell: UplinkActor.start(cell, machine, standing.spoke), SHARED)
    supervisor.start(QUOTA, lambda cell: QuotaActor.start(cell, home.quota, standing), SHARED)
    alarms: dict[str, int] = {}
    stagger = machine.auto_resume.stagger_seconds
    supervisor.start(ALARMS, lambda cell: AlarmsActor.start(cell, alarms, stagger), SHARED)
    contact = f"https://{services.gatekeeper.site.name}"
    supervisor.start(PUSH, lambda cell: PushActor.start(cell, home.push, contact), SHARED)
    announce_inbox(services)
    supervisor.start(PORTS, PortsActor.start)
    supervisor.start(TERMINALS, lambda cell: TerminalsActor.start(cell, machine))
    supervisor.start_on_demand(FILES, lambda cell: FilesActor.start(cell, home.uploads, machine.disk))
    sweep_uploads(services.node, home.uploads)
    supervisor.start(DRAFTS, lambda cell: DraftsActor.start(cell, home.drafts))
    supervisor.start(CHANGES, lambda cell: ChangesActor.start(cell, machine.snapshots))
    supervisor.start(MENTIONS, lambda cell: MentionsActor.start(cell, machine))
    supervisor.start_on_demand(MONITOR, lambda cell: _start_monitor(cell, home, machine))
    supervisor.start(ACCOUNTS, lambda cell: AccountsActor.start(cell, machine))
    supervisor.start_on_demand(DIGESTS, DigestsActor.start)
    git = Git.of_person(machine.environment)
    supervisor.start(REFLOGS, lambda cell: ReflogsActor.start(cell, git), SHARED)
    supervisor.start_on_demand(SHIPPING, lambda cell: ShippingActor.start(cell, git))
    supervisor.start_on_demand(
        ATTACHMENTS, lambda cell: AttachmentsActor.start(cell, machine.attachments, machine.disk)
    )
    sweep_daily(services.node, home.attachments)
    shutil.rmtree(home.backups, ignore_errors=True)  # those that a crash cut short
    supervisor.start_on_demand(BACKUP, lambda cell: BackupActor.start(cell, home, machine.disk))
    _offer_stores(services.node, home, machine)
    _offer_followers(services, home, machine)
    supervisor.start_on_demand(
        LEDGER, lambda cell: resolve_name("actors.ledger.actor:LedgerActor").start(cell, home.journal), SHARED
    )
    _offer_budgets(services, home, machine.budgets, standing)
    supervisor.start_on_demand(SESSION, lambda cell: SessionActor.start(cell, machine))
    history, joined = History(), bool(standing.spoke)  # the history outlasts a crash of the guard
    supervisor.start(GUARD, lambda cell: GuardActor.start(cell, machine, home.guard, history, joined=joined))
    helpers = home.guard / "helpers"
    supervisor.start(KEEPER, lambda cell: KeeperActor.start(cell, machine, home.keeper_choice, home.keeper, helpers))
    supervisor.start(HOST, lambda cell: HostActor.start(cell, machine))


def _offer_stores(node: Node, home: Home, machine: Machine) -> None:
    """Nothing of the stores is imported or read until someone asks."""

    @cache
    def catalogue() -> object:
        return resolve_name("actors.store.catalogue:Catalogue")(home.catalogue, node.name, VERSION)

    def starter(actor: str) -> Factory:
        return lambda cell: resolve_name(actor).start(cell, machine, catalogue())

    node.supervisor.start_on_demand(STORE, starter("actors.store.actor:StoreActor"))
    node.supervisor.start_on_demand(CONVERSATIONS, starter("actors.store.conversations:ConversationsActor"), SHARED)


def _offer_followers(services: Services, home: Home, machine: Machine) -> None:
    """Each begins at its first question, or once the start is well over."""
    node, stores = services.node, [id for id, harness in machine.harnesses.items() if harness.store]
    job = Job(node.name, str(home.search), str(home.journal), stores, machine.disk.reserve_mb, str(home.catalogue))

    def offer(name: str, actor: str) -> None:
        node.supervisor.start_on_demand(name, lambda cell: resolve_name(actor).start(cell, machine, job), SHARED)
        node.loop.call_later(FOLLOW_AFTER_SECONDS, node.send, Envelope(node.address(name), services.address, Follow()))

    offer(SEARCH, "actors.search.actor:SearchActor")
    offer(INTAKE, "actors.ledger.intake:IntakeActor")


def _offer_budgets(services: Services, home: Home, book: Book, standing: Standing) -> None:
    node, actor = services.node, "actors.budgets.actor:BudgetsActor"
    node.supervisor.start_on_demand(
        BUDGETS, lambda cell: resolve_name(actor).start(cell, book, home.journal, home.prices, standing), SHARED
    )
    if book.terms.budgets:
        node.send(Envelope(node.address(BUDGETS), services.address, Charged()))


def _start_monitor(cell: Cell, home: Home, machine: Machine) -> ActorRef[Any]:
    from gateway.monitoring.actor import MonitorActor

    return MonitorActor.start(cell, home, machine)


def _machine(home: Home, config: Config) -> Machine:
    environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    disk = Disk(home.ballast, config.disk_reserve_mb)
    return Machine(
        home.runs,
        home.terminals,
        config.known_harnesses(),
        environment | {HOME_VARIABLE: str(home.path)},
        SpoolWatcher(),
        Seats(config.max_sessions),
        AttachmentStore(home.attachments),
        Trees(home.worktrees, environment),
        {absolute_folder(folder): project for folder, project in config.projects.items()},
        Stores(home.changes, environment, disk.admit),
        disk,
        config.idle_minutes,
        config.guard,
        config.auto_resume,
        AccountStore(home.accounts, home.credentials, environment),
        Book(home.budgets),
    )


def _gatekeeper(home: Home, config: Config, bound: Listen) -> Gatekeeper:
    address = ip_address(bound.host)
    names = set() if address.is_loopback else {socket.gethostname(), f"{socket.gethostname()}.local"}
    if config.listen:
        names.add(parse_listen(config.listen).host)
    reachable = Listen("localhost", bound.port) if address.is_unspecified else bound
    site = Site.parse(config.url or f"{'https' if config.serves_tls else 'http'}://{reachable}")
    return Gatekeeper(Logins(home.logins), site, names, everywhere=address.is_unspecified and not config.url)


def _tls(home: Home, config: Config, gatekeeper: Gatekeeper) -> SSLContext:
    from gateway.tls import load_tls

    return load_tls(home, config, gatekeeper.site.name, gatekeeper.names)


def default_name() -> str:
    return re.sub(r"[^\w-]", "", socket.gethostname().partition(".")[0]).strip("-")[:63] or "local"


def _raise_file_limit() -> None:
    """macOS starts at 256, which a hundred sessions and their clients would use up."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES if hard < 0 else min(OPEN_FILES, hard), hard))
