"""The conformance suite's Subject, over a host's public API."""

import itertools
from contextlib import contextmanager, suppress
from pathlib import Path

from gateway.conformance.session import ApiSession
from tests.support import agent_files
from tests.support.agents import without_credentials
from tests.support.host import Host
from tests.support.subagents import sub_agent_script
from tests.support.waiting import PATIENCE, until
from wrappers.conformance import Refused

_numbers = itertools.count()


class ApiSubject:
    """``host`` runs the agent. The client talks to it, or to ``hub`` if there is one."""

    def __init__(self, harness, host, model, hub=None):
        self.harness, self.host, self.model, self.hub = harness, host, model, hub
        self.folder = host.project
        self.environment = host.environment
        self.agent_home = Path(host.environment["HOME"])
        self.retired_model = "gemini-3-pro-preview" if harness.id == "gemini" else None
        self.sessions = []

    @classmethod
    @contextmanager
    def running(cls, harness, host, model, hub):
        with hub.enrol(host) if hub else host:
            subject = cls(harness, host, model, hub)
            try:
                subject.wait_for_link()
                yield subject
            finally:
                subject.disconnect()

    def wait_for_link(self):
        if self.hub:
            self.hub.until_host(self.host.name)

    def start(self):
        front = self.hub or self.host
        session = front.run(self.harness.id, host=self.host.name, cwd=str(self.folder))
        return ApiSession(Client(front), session, self.sessions)

    def disconnect(self):
        for session in self.sessions:
            session.disconnect()

    def plan_script(self, plan):
        return agent_files.plan_script(self.harness.id, self.agent_home, self.model, plan)

    def sub_agent_script(self, script):
        return sub_agent_script(self.harness.id, script)

    def comes_to_store(self, title):
        with suppress(AssertionError):
            until(lambda: agent_files.is_stored(self.agent_home, title))
        return agent_files.is_stored(self.agent_home, title)

    def denying(self, command):
        return agent_files.denying(self.agent_home, command)

    @contextmanager
    def host_killed(self):
        self.host.kill()
        if self.hub:
            self.hub.kill()
        try:
            yield
        finally:
            self.disconnect()
            self.host.start()
            if self.hub:
                self.hub.start()
                self.wait_for_link()
                until(lambda: {each.id for each in self.sessions} <= {each["id"] for each in self.hub.get("/sessions")})

    def logged_out(self):
        name = f"logged-out-{next(_numbers)}"
        host = Host(self.host.home.with_name(name), without_credentials(self.host.environment), name)
        return self.running(self.harness, host, self.model, self.hub)


class Client:
    patience = PATIENCE

    def __init__(self, host):
        self.host = host

    def request(self, method, path, body=None):
        response = self.host.api.request(method, path, json=body)
        if response.is_client_error:
            raise Refused(response.json()["reason"])
        assert response.is_success, response.text
        return response.json()

    def socket(self):
        return self.host.socket(max_queue=None)
