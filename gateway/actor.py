"""The gateway actor: takes what sessions, the journal and other hosts report, and fans it out to clients."""

from concurrent.futures import Future

import msgspec

from actors.clock import now
from actors.fleet.messages import FLEET, Host, HostRevoked, ListHosts, ReportSessions
from actors.guard.messages import ReportParked
from actors.jobs.messages import ReportParkedJobs
from actors.journal.messages import JOURNAL, ListSessions, SessionSaved
from actors.plugins.calls import PluginCalls
from actors.plugins.messages import PLUGINS, PluginListChanged, SupplyHost
from actors.plugins.news import ForgetPluginReport, PluginReport, PluginSays, ReadPluginReport
from actors.plugins.tools import CallHubTool, ListHubTools, OfferedTool
from actors.relay import Relay
from actors.runs.orders import PlaceAttempt
from actors.session.messages import Batch
from actors.session.summary import Session
from actors.store.messages import StoresChanged
from bus.actor import handler
from bus.address import host_of
from bus.messages import LinkChanged, Refusal
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell
from bus.tasks import TaskActor
from gateway.plugins.offers import lend_tool, offered
from gateway.push.announcer import announce_parked, announce_parked_jobs
from gateway.relay import pass_on
from gateway.remembered import Remembered
from gateway.run_grants import place_attempt
from gateway.services import Services


class GatewayActor(TaskActor):
    """Its clients and its directory outlast it, so a restart has only to bring them up to date."""

    def __init__(self, cell: Cell, services: Services, remembered: Remembered) -> None:
        super().__init__(cell)
        self._services = services
        self._directory = services.directory
        self._watches = services.watches
        self._remembered = remembered

    def started(self) -> None:
        for topic in (OFFICE, JOURNAL, FLEET):
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(topic)))
        self.ask(self.node.address(FLEET), ListHosts(members_only=True), self._hosts_listed)
        self._watches.catch_up()

    def stopped(self) -> None:
        super().stopped()
        self._remembered.save()

    def _hosts_listed(self, done: Future[list[Host]]) -> None:
        for host in done.result():
            self._directory.await_report(host.name)
            if self.cell.restarts and host.state == "unreachable":
                self._directory.mark_absent(host.name, host.last_seen)
            if not self._directory.of_host(host.name):
                self._directory.update(host.name, _stale(self._remembered.recall(host.name), host.last_seen))
        self.ask(self.node.address(JOURNAL), ListSessions(), self._sessions_listed)

    def _sessions_listed(self, done: Future[bytes]) -> None:
        self._directory.update(self.node.name, _decoded(done.result()))
        self._directory.filled.set()

    @handler
    def session_saved(self, message: SessionSaved) -> None:
        self._directory.update(self.node.name, [message.session])

    @handler
    def batch(self, message: Batch) -> None:
        self._watches.forward(self.sender, message)

    @handler
    def report_sessions(self, message: ReportSessions) -> None:
        self._directory.mark_present(host_of(self.sender))  # word of its link is lost while this actor is parked
        self._directory.update(host := host_of(self.sender), _decoded(message.sessions), whole=message.whole)
        self._remembered.note_change(host)

    @handler
    def relay(self, message: Relay) -> None:
        ask = self.defer()
        self.spawn(pass_on(self._services, host_of(ask.sender), message, ask.timeout), ask)

    @handler
    def place_attempt(self, message: PlaceAttempt) -> None:
        self.spawn(place_attempt(self._services, message), self.defer())

    @handler
    def report_parked(self, message: ReportParked) -> None:
        host = host_of(self.sender)
        if message.helpers != self._services.parked.get(host):
            self._services.parked[host] = message.helpers
            announce_parked(self._services, host, message.helpers)

    @handler
    def report_parked_jobs(self, message: ReportParkedJobs) -> None:
        self._services.parked_jobs[host := host_of(self.sender)] = message.jobs
        announce_parked_jobs(self._services, host, message.jobs)

    @handler
    def plugin_calls(self, message: PluginCalls) -> None:
        from gateway.plugins.calls import answer

        self.spawn(answer(self._services, message.plugin, message.method, message.params), self.defer())

    @handler
    def plugin_says(self, message: PluginSays) -> None:
        news, host = message.news, host_of(self.sender)
        plugin = self._services.plugins.installed.get(news.plugin)
        if news.host == host and plugin and plugin.goes_to(host):
            self._services.plugin_board.show(news)

    @handler
    def forget_plugin_report(self, message: ForgetPluginReport) -> None:
        """In turn with the server's last calls, whose tasks may not have begun."""
        self.node.loop.call_soon(self._services.plugin_board.report, message.plugin, PluginReport())
        self.node.loop.call_soon(self._services.gatekeeper.announced.pop, message.plugin, None)

    @handler
    def read_plugin_report(self, message: ReadPluginReport) -> PluginReport:
        return self._services.plugin_board.reports.get(message.plugin, PluginReport())

    @handler
    def list_hub_tools(self, message: ListHubTools) -> list[OfferedTool]:
        return offered(self._services, lent=True)

    @handler
    def call_hub_tool(self, message: CallHubTool) -> None:
        self.spawn(lend_tool(self._services, message), self.defer())

    @handler
    def plugin_list_changed(self, message: PluginListChanged) -> None:
        for listener in self._services.plugin_listeners:
            listener()

    def _tell_plugins(self, message: SupplyHost) -> None:
        """Where none was ever installed, their actor need not start."""
        if self._services.plugins.index.exists():
            self.tell(self.node.address(PLUGINS), message)

    @handler
    def link_changed(self, message: LinkChanged) -> None:
        self._tell_plugins(SupplyHost(message.host))
        self._services.parked.pop(message.host, None)
        if message.up:
            self._directory.mark_present(message.host)
        else:
            self._directory.mark_absent(message.host, now() - round(message.silent_for * 1000))
        self._watches.catch_up(message.host)
        self._services.conversations.note_change()

    @handler
    def stores_changed(self, message: StoresChanged) -> None:
        self._services.conversations.note_change()

    @handler
    def host_revoked(self, message: HostRevoked) -> None:
        self._tell_plugins(SupplyHost(message.name, revoked=True))
        self._directory.update(message.name, [], whole=True)
        self._remembered.note_change(message.name)


def _decoded(sessions: bytes) -> list[Session]:
    try:
        return msgspec.json.decode(sessions, type=list[Session])
    except (ValueError, RecursionError) as error:
        raise Refusal("bad_request", f"The list of sessions is malformed: {str(error)[:200]}") from None


def _stale(sessions: list[Session], last_seen: int | None) -> list[Session]:
    return [session.as_stale(last_seen) for session in sessions]
