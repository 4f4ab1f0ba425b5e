"""Runs the conformance suite on the harnesses of a plugin, for ``outrider plugin check``."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, cast

from frontend.cli.plugin.scratch_host import ScratchHost, scratch_host
from gateway.conformance.session import ApiSession
from wrappers.conformance import CHECKS, Nonconformity, Refused, Subject, Trial, plugins
from wrappers.harness import Harness
from wrappers.plugin.harness import plugin_harness
from wrappers.plugin.manifest import Manifest

PATIENCE = 20.0


class Verdict(NamedTuple):
    harness: str
    check: str
    outcome: Literal["passed", "failed", "not run"]
    reason: str = ""


class PluginSubject:
    """It has only the part of a ``Subject`` that checks without a model use."""

    model = None

    def __init__(self, host: ScratchHost, harness: Harness) -> None:
        self.harness, self.folder, self.environment = harness, host.project, host.environment
        self._host = host
        self._sessions: list[ApiSession] = []

    def start(self) -> ApiSession:
        session = self._host.request("POST", "/sessions", {"harness": self.harness.id, "cwd": str(self.folder)})
        return ApiSession(self._host, session["id"], self._sessions)

    def disconnect(self) -> None:
        for session in self._sessions:
            session.disconnect()

    @contextmanager
    def host_killed(self) -> Iterator[None]:
        self._host.kill()
        try:
            yield
        finally:
            self.disconnect()
            self._host.start()


def check_harnesses(folder: Path, manifest: Manifest, patience: float = PATIENCE) -> Iterator[Verdict]:
    """Runs the plugin's code, and yields each verdict as it is reached."""
    with scratch_host(patience) as host:
        host.install(folder)
        for declared in (each for each in manifest.contributes.harnesses if each.protocol == "plugin"):
            subject = PluginSubject(host, plugin_harness(manifest, declared, folder))
            try:
                yield from _run_checks(subject, declared.capabilities)
            finally:
                subject.disconnect()


def _run_checks(subject: PluginSubject, claimed: tuple[str, ...]) -> Iterator[Verdict]:
    harness, trial = subject.harness, Trial(cast(Subject, subject))
    checks = [check for check in (*CHECKS, *plugins.checks) if check.applies(harness, has_model=False)]
    for check in checks:
        try:
            check.run(trial)
        except (Nonconformity, Refused) as error:
            yield Verdict(harness.id, check.name, "failed", str(error))
            if check is checks[0]:
                yield Verdict(harness.id, "all others", "not run", "They need an agent that answers.")
                return
        else:
            yield Verdict(harness.id, check.name, "passed")
    for capability in sorted(set(claimed).difference(*(check.needs for check in checks))):
        yield Verdict(harness.id, capability, "not run", "Its checks need a scripted model behind the agent.")
