"""Gathers the state of the fleet's actors."""

import asyncio
from collections import Counter

from msgspec import Struct

from actors.fleet.messages import FLEET, ListHosts
from bus.address import Address
from bus.messages import Refusal
from bus.office import OFFICE, ListActors, ListDeadLetters
from bus.reports import ActorReport, DeadLetters
from gateway.gathering import gather_from
from gateway.services import Services

PATIENCE = 2.0
"""Seconds for a host to answer, so that one which hangs does not hide the others."""


class UnknownRecords(Struct, frozen=True):
    """Records that a kind of agent wrote and Outrider does not know, summed over ``sessions`` sessions."""

    harness: str
    name: str
    count: int
    sessions: int


class HostActors(Struct, frozen=True):
    """One host's branch of the supervision tree. ``problem`` says why it did not answer."""

    host: str
    problem: str | None
    actors: list[ActorReport]
    dead_letters: list[DeadLetters]
    unknown_records: list[UnknownRecords]


async def known_hosts(services: Services, asker: Address) -> dict[str, str | None]:
    """Return each host's name with the reason, if any, why it cannot be asked."""
    asked = services.node.ask(asker, services.node.address(FLEET), ListHosts(), PATIENCE)
    try:
        return {host.name: host.problem for host in await asyncio.wrap_future(asked)}
    except Refusal:  # the fleet actor may be the very one to look into
        return {services.node.name: None}


async def survey_fleet(services: Services, host: str | None = None) -> list[HostActors]:
    problems = await known_hosts(services, services.address)
    if host and host not in problems:
        raise Refusal("no_host", f"There is no host called {host!r}.")
    names = [host] if host else list(problems)
    reachable = [name for name in names if not problems[name]]  # asking the others would only add dead letters
    (actors, silent), (dead_letters, also_silent) = await asyncio.gather(
        gather_from(services, reachable, OFFICE, lambda _: ListActors(), PATIENCE),
        gather_from(services, reachable, OFFICE, lambda _: ListDeadLetters(), PATIENCE),
    )
    problems |= {each.host: each.reason for each in silent + also_silent}
    return [
        HostActors(
            name, problems[name], actors.get(name, []), dead_letters.get(name, []), _unknown_records(services, name)
        )
        for name in names
    ]


def _unknown_records(services: Services, host: str) -> list[UnknownRecords]:
    counts: Counter[tuple[str, str]] = Counter()
    sessions: Counter[tuple[str, str]] = Counter()
    for session in services.directory.of_host(host):
        for name, count in session.unknown_records.items():
            counts[session.harness, name] += count
            sessions[session.harness, name] += 1
    return [UnknownRecords(*key, count, sessions[key]) for key, count in counts.most_common()]
