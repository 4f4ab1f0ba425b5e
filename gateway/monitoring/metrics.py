"""The fleet's figures in Prometheus's format. No label names a session, so their number does not grow with use."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from actors.disk import MIB
from actors.fleet.messages import Host
from actors.guard.shapes import Readings
from actors.session.summary import Session, State
from bus.reports import ActorReport, DeadLetters

CONTENT_TYPE = "text/plain; version=0.0.4"
HELP = {
    "host_up": "Whether the host answered.",
    "host_ready": "Whether its journal works and its disk has room.",
    "host_info": "Its version.",
    "host_round_trip_seconds": "From the hub and back.",
    "host_memory_bytes": "Of the machine, or of its container.",
    "host_memory_free_bytes": "Available memory.",
    "host_cpu_cores": "Cores in use on the machine.",
    "host_disk_free_bytes": "Where the home is.",
    "sessions": "Sessions by state.",
    "queued_prompts": "Prompts that wait for their turn.",
    "open_requests": "Approvals and questions that wait for a person.",
    "tree_memory_bytes": "Resident memory of the process trees of Outrider, its sessions, its jobs or its helpers.",
    "tree_cpu_cores": "Cores that those trees use.",
    "tree_processes": "Their processes.",
    "tree_open_files": "Their open files.",
    "actors": "Actors by kind.",
    "actors_in_trouble": "Those that are stuck, backed up, restarting or parked.",
    "actor_mailbox_messages": "Messages that wait.",
    "actor_oldest_message_seconds": "The longest wait.",
    "actor_messages_per_second": "Handled in the last minute or so.",
    "actor_handling_p99_seconds": "The slowest actor's 99th percentile in that time.",
    "actor_restarts": "Of the actors that exist now.",
    "dead_letters_total": "Messages that could not be delivered.",
}


@dataclass(frozen=True)
class Survey:
    """What a host did not answer is None."""

    host: Host
    sessions: list[Session]
    obstacles: list[str] | None
    actors: list[ActorReport] | None
    dead_letters: list[DeadLetters] | None
    readings: Readings | None


class _Figures(Collector):
    def __init__(self) -> None:
        self._families = {
            name: Metric(f"outrider_{name.removesuffix('_total')}", text, "counter" if "_total" in name else "gauge")
            for name, text in HELP.items()
        }

    def collect(self) -> Iterable[Metric]:
        return self._families.values()

    def add(self, labels: dict[str, str], **figures: float) -> None:
        for name, value in figures.items():
            self._families[name].add_sample(f"outrider_{name}", labels, value)


def render(surveys: Iterable[Survey]) -> bytes:
    figures, registry = _Figures(), CollectorRegistry()
    for survey in surveys:
        _add_host(figures, survey)
        _add_actors(figures, survey.host.name, survey.actors or [])
        if survey.readings:
            _add_readings(figures, survey.host.name, survey.readings)
    registry.register(figures)
    return generate_latest(registry)


def _add_host(figures: _Figures, survey: Survey) -> None:
    host, sessions, labels = survey.host, survey.sessions, {"host": survey.host.name}
    figures.add(labels, host_up=survey.actors is not None, host_ready=survey.obstacles == [])
    figures.add({**labels, "version": host.version or ""}, host_info=1)
    if host.round_trip_ms is not None:
        figures.add(labels, host_round_trip_seconds=host.round_trip_ms / 1_000)
    if survey.dead_letters is not None:
        figures.add(labels, dead_letters_total=sum(each.count for each in survey.dead_letters))
    states = Counter[str](session.state for session in sessions)
    for state in get_args(State):
        figures.add({**labels, "state": state}, sessions=states[state])
    figures.add(
        labels,
        queued_prompts=sum(len(session.queue) for session in sessions),
        open_requests=sum(len(session.requests) for session in sessions),
    )


def _add_actors(figures: _Figures, host: str, actors: list[ActorReport]) -> None:
    by_kind = defaultdict(list)
    for actor in actors:
        by_kind[actor.kind].append(actor)
    for kind, alike in by_kind.items():
        figures.add(
            {"host": host, "kind": kind},
            actors=len(alike),
            actors_in_trouble=sum(actor.trouble is not None for actor in alike),
            actor_mailbox_messages=sum(actor.mailbox for actor in alike),
            actor_oldest_message_seconds=max(actor.oldest_ms for actor in alike) / 1_000,
            actor_messages_per_second=sum(actor.rate for actor in alike),
            actor_handling_p99_seconds=max(actor.p99_ms or 0 for actor in alike) / 1_000,
            actor_restarts=sum(actor.restarts for actor in alike),
        )


def _add_readings(figures: _Figures, host: str, readings: Readings) -> None:
    figures.add(
        {"host": host},
        host_memory_bytes=readings.machine.memory_mb * MIB,
        host_memory_free_bytes=readings.machine.memory_free_mb * MIB,
        host_cpu_cores=readings.machine.cpu_percent / 100,
        host_disk_free_bytes=readings.machine.disk_free_mb * MIB,
    )
    groups = {
        "outrider": [readings.outrider],
        "sessions": [session.usage for session in readings.sessions],
        "jobs": list(readings.jobs.values()),
        "helpers": [helper.usage for helper in readings.helpers],
    }
    for group, trees in groups.items():
        figures.add(
            {"host": host, "group": group},
            tree_memory_bytes=sum(tree.memory_mb for tree in trees) * MIB,
            tree_cpu_cores=sum(tree.cpu_percent for tree in trees) / 100,
            tree_processes=sum(tree.processes for tree in trees),
            tree_open_files=sum(tree.open_files for tree in trees),
        )
