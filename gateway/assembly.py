"""Which actors a host has, and what each is given. They stop in the reverse order of their start."""

import os
import shutil
from functools import cache
from pkgutil import resolve_name

from actors.accounts.store import AccountStore
from actors.attachments.actor import AttachmentsActor, sweep_daily
from actors.attachments.messages import ATTACHMENTS
from actors.attachments.store import AttachmentStore
from actors.budgets.book import Book
from actors.budgets.messages import BUDGETS
from actors.changes.actor import ChangesActor
from actors.changes.messages import CHANGES
from actors.changes.stores import Stores
from actors.channel import ToolChannel
from actors.disk import Disk
from actors.files.actor import FilesActor, sweep_uploads
from actors.files.messages import FILES
from actors.fleet.actor import FleetActor, Standing
from actors.fleet.messages import FLEET, UPLINK
from actors.following.shapes import Follow, Job
from actors.git import Git
from actors.guard.actor import GuardActor
from actors.guard.history import History
from actors.guard.messages import GUARD
from actors.harnesses import Harnesses
from actors.host import HOST, HostActor
from actors.jobs.messages import JOB_ALARM, JOBS, ListJobs
from actors.journal.actor import Journal
from actors.journal.messages import JOURNAL, Charged
from actors.ledger.shapes import INTAKE, LEDGER
from actors.machine import Machine, absolute_folder
from actors.plugins.calls import PLUGIN, WAKER
from actors.plugins.messages import PLUGINS, PluginAltered, PluginChanged
from actors.plugins.shelf import Shelf
from actors.quota.actor import QuotaActor
from actors.quota.alarms import AlarmsActor
from actors.quota.messages import ALARMS, QUOTA
from actors.runs.messages import RUNS
from actors.runs.orders import CHILDREN
from actors.search.shapes import SEARCH
from actors.seats import Seats
from actors.session.messages import GATEWAY, SESSION
from actors.spool_watcher import SpoolWatcher
from actors.store.messages import CONVERSATIONS, STORE
from actors.worktrees.trees import Trees
from bus.codec import Envelope
from bus.node import Node
from bus.office import OFFICE, Subscribe
from bus.supervisor import Factory, Policy
from gateway.actor import GatewayActor
from gateway.config import Config
from gateway.home import HOME_VARIABLE, TOKEN_VARIABLE, Home
from gateway.push.announcer import announce_inbox
from gateway.push.messages import PUSH
from gateway.remembered import Remembered
from gateway.services import Services
from gateway.version import VERSION

SHARED = Policy(capacity=20_000)
"""For actors that every session or host may write to at once."""
FOLLOW_AFTER_SECONDS = 60


def start_actors(services: Services, home: Home, config: Config, standing: Standing) -> None:
    machine = _equip(home, config, services.plugins, services.channel if config.tools else None)
    _start_core(services, home, machine, standing)
    _start_workspace(services.node, home, machine)
    _offer_shelf(services, machine, standing)
    _offer_history(services, home, machine)
    _start_spending(services, home, machine, standing)
    _start_operations(services.node, home, machine, standing)
    _offer_plugin_servers(services.node, machine)
    for name, actor in (RUNS, "actors.runs.actor:RunsActor"), (CHILDREN, "actors.runs.children:ChildrenActor"):
        services.node.supervisor.start_on_demand(name, _late(actor, machine), SHARED)
    services.node.supervisor.start_on_demand(SESSION, _late("actors.session.actor:SessionActor", machine))
    services.node.supervisor.start(HOST, lambda cell: HostActor.start(cell, machine))  # which wakes the sessions
    _offer_jobs(services, home, machine, standing)
    _start_workflows(services.node, home)


def _start_core(services: Services, home: Home, machine: Machine, standing: Standing) -> None:
    supervisor, remembered = services.node.supervisor, Remembered(home.remembered, services.directory)
    supervisor.start(JOURNAL, lambda cell: Journal.start(cell, home.journal), SHARED)
    supervisor.start(FLEET, lambda cell: FleetActor.start(cell, machine, standing), SHARED)
    supervisor.start(GATEWAY, lambda cell: GatewayActor.start(cell, services, remembered), SHARED)
    if standing.spoke:
        supervisor.start(UPLINK, _late("actors.fleet.uplink:UplinkActor", machine, standing.spoke), SHARED)
    contact = f"https://{services.gatekeeper.site.name}"
    supervisor.start_on_demand(PUSH, _late("gateway.push.actor:PushActor", home.push, contact), SHARED)
    announce_inbox(services)


def _start_workspace(node: Node, home: Home, machine: Machine) -> None:
    start, offer, git = node.supervisor.start, node.supervisor.start_on_demand, Git.of_person(machine.environment)
    offer("ports", _late("actors.ports:PortsActor"))
    offer("terminals", _late("actors.terminals:TerminalsActor", machine))
    offer("drafts", _late("actors.drafts.actor:DraftsActor", home.drafts))
    start(CHANGES, lambda cell: ChangesActor.start(cell, machine.snapshots))
    offer("mentions", _late("actors.mentions.actor:MentionsActor", machine))
    offer("reflogs", _late("actors.shipping.reflogs:ReflogsActor", git), SHARED)
    offer("shipping", _late("actors.shipping.actor:ShippingActor", git))
    offer("digests", _late("actors.handoff.actor:DigestsActor"))
    offer(FILES, lambda cell: FilesActor.start(cell, home.uploads, machine.disk))
    sweep_uploads(node, home.uploads)
    offer(ATTACHMENTS, lambda cell: AttachmentsActor.start(cell, machine.attachments, machine.disk))
    sweep_daily(node, home.attachments)


def _offer_shelf(services: Services, machine: Machine, standing: Standing) -> None:
    node = services.node
    node.supervisor.start_on_demand(PLUGINS, _late("actors.plugins.actor:PluginsActor", machine, standing), SHARED)
    machine.plugins.on_altered = lambda plugin: node.send(
        Envelope(node.address(PLUGINS), services.address, PluginAltered(plugin.digest))
    )


def _offer_history(services: Services, home: Home, machine: Machine) -> None:
    """Nothing of the agents' stores is imported or read until someone asks, or the start is well over."""
    node, offer = services.node, services.node.supervisor.start_on_demand

    @cache
    def catalogue() -> object:
        return resolve_name("actors.store.catalogue:Catalogue")(home.catalogue, node.name, VERSION)

    def with_catalogue(actor: str) -> Factory:
        return lambda cell: resolve_name(actor).start(cell, machine, catalogue())

    offer(STORE, with_catalogue("actors.store.actor:StoreActor"))
    offer(CONVERSATIONS, with_catalogue("actors.store.conversations:ConversationsActor"), SHARED)
    job = Job(node.name, str(home.search), str(home.journal), [], machine.disk.reserve_mb, str(home.catalogue))
    for name, actor in (SEARCH, "actors.search.actor:SearchActor"), (INTAKE, "actors.ledger.intake:IntakeActor"):
        offer(name, _late(actor, machine, job), SHARED)
        node.loop.call_later(FOLLOW_AFTER_SECONDS, node.send, Envelope(node.address(name), services.address, Follow()))


def _start_spending(services: Services, home: Home, machine: Machine, standing: Standing) -> None:
    node, book = services.node, machine.budgets
    start, offer = node.supervisor.start, node.supervisor.start_on_demand
    alarms: dict[str, int] = {}  # they outlast a crash of their actor
    start(QUOTA, lambda cell: QuotaActor.start(cell, home.quota, standing), SHARED)
    start(ALARMS, lambda cell: AlarmsActor.start(cell, alarms, machine.auto_resume.stagger_seconds), SHARED)
    offer("accounts", _late("actors.accounts.actor:AccountsActor", machine))
    offer(LEDGER, _late("actors.ledger.actor:LedgerActor", home.journal), SHARED)
    offer(BUDGETS, _late("actors.budgets.actor:BudgetsActor", book, home.journal, home.prices, standing), SHARED)
    if book.terms.budgets:
        node.send(Envelope(node.address(BUDGETS), services.address, Charged()))


def _start_operations(node: Node, home: Home, machine: Machine, standing: Standing) -> None:
    start, offer = node.supervisor.start, node.supervisor.start_on_demand
    history, joined = History(), bool(standing.spoke)  # the history outlasts a crash of the guard
    start(GUARD, lambda cell: GuardActor.start(cell, machine, home.guard, home.jobs / "runs", history, joined=joined))
    keeper = _late("actors.keeper.actor:KeeperActor", machine, home.keeper_choice, home.keeper, home.guard / "helpers")
    (start if home.keeper_choice.exists() or home.keeper.exists() else offer)("keeper", keeper)
    offer("monitor", _late("gateway.monitoring.actor:MonitorActor", home, machine))
    shutil.rmtree(home.backups, ignore_errors=True)  # those that a crash cut short
    offer("backup", _late("gateway.backup.actor:BackupActor", home, machine.disk))


def _offer_plugin_servers(node: Node, machine: Machine) -> None:
    waker = node.address(WAKER)
    node.supervisor.start_on_demand(PLUGIN, _late("actors.plugins.server:ServerActor", machine))
    node.supervisor.start_on_demand(WAKER, _late("actors.plugins.waker:WakerActor", machine.plugins))
    node.send(Envelope(node.address(OFFICE), waker, Subscribe(node.address(PLUGINS))))
    for plugin in machine.plugins.enabled_here():
        if plugin.manifest.contributes.background:
            node.send(Envelope(waker, waker, PluginChanged(plugin.manifest.id)))


def _offer_jobs(services: Services, home: Home, machine: Machine, standing: Standing) -> None:
    node, offer = services.node, services.node.supervisor.start_on_demand
    alarms: dict[str, int] = {}  # apart from the sessions', which are staggered
    offer(JOB_ALARM, lambda cell: AlarmsActor.start(cell, alarms, 0))
    offer(JOBS, _late("actors.jobs.actor:JobsActor", machine, home.jobs, bool(standing.spoke)), SHARED)
    if home.jobs.exists():
        node.send(Envelope(node.address(JOBS), services.address, ListJobs()))


def _start_workflows(node: Node, home: Home) -> None:
    start = node.supervisor.start if home.workflows.exists() else node.supervisor.start_on_demand
    start("workflows", _late("actors.workflows.actor:WorkflowsActor", home.workflows), SHARED)


def _late(actor: str, *arguments: object) -> Factory:
    """The actor's ``module:Class`` is imported only when it starts."""
    return lambda cell: resolve_name(actor).start(cell, *arguments)


def _equip(home: Home, config: Config, plugins: Shelf, channel: ToolChannel | None) -> Machine:
    environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    disk = Disk(home.ballast, config.disk_reserve_mb)
    return Machine(
        home.runs,
        home.terminals,
        home.published,
        Harnesses(config.known_harnesses(), plugins),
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
        config.notification_seconds,
        config.runs,
        plugins,
        channel,
    )
