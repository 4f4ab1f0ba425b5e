"""Puts one question to every host."""

import asyncio
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from actors.fleet.messages import FLEET, FindHost, ListHosts
from bus.messages import Ask, Refusal, Result

if TYPE_CHECKING:
    from gateway.services import Services


class Silent(Struct, frozen=True):
    """A host that an answer lacks."""

    host: str
    reason: str


async def gather(
    services: "Services", only: str | None, actor: str, question: Callable[[str], Ask[Result]], deadline: float
) -> tuple[dict[str, Result], list[Silent]]:
    """Ask an actor of each host, or ``only`` of one. ``question`` gets the host's name."""
    ask = services.ask_host
    hosts = [await ask(None, FLEET, FindHost(only))] if only else await ask(None, FLEET, ListHosts())
    return await gather_from(services, (each.name for each in hosts), actor, question, deadline)


async def gather_from(
    services: "Services", hosts: Iterable[str], actor: str, question: Callable[[str], Ask[Result]], deadline: float
) -> tuple[dict[str, Result], list[Silent]]:
    answers: dict[str, Result] = {}
    silent: list[Silent] = []

    async def ask_one(host: str) -> None:
        try:  # an ask's own timeout starts anew when its link is lost or comes back
            answers[host] = await asyncio.wait_for(services.ask_host(host, actor, question(host), deadline), deadline)
        except (Refusal, TimeoutError) as error:
            if isinstance(error, Refusal) and error.code == "too_large":
                raise
            silent.append(Silent(host, str(error) or f"{host} did not answer within {deadline:g} s."))

    await asyncio.gather(*map(ask_one, hosts))
    return answers, sorted(silent, key=lambda each: each.host)
