"""Routes for budgets."""

import os

from msgspec.structs import replace

from actors.budgets.messages import BUDGETS, ListBalances, ReadBalances, RemoveBudget, SetBudget
from actors.budgets.shapes import Balance, Budget, Subject
from actors.journal.messages import Payer
from actors.machine import absolute_folder
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services


@route("GET", "/budgets")
async def list_budgets(services: Services) -> list[Balance]:
    """List the budgets, each with what all hosts have spent of it."""
    return await services.ask_host(None, BUDGETS, ListBalances())


@route("GET", "/sessions/{session}/budgets")
async def list_session_budgets(services: Services, session: Session) -> list[Balance]:
    """List the budgets that cover a session, as its host knows them."""
    read = ReadBalances(session.id, Payer.of(session).project, session.run.ancestors if session.run else ())
    return await services.ask_host(session.host, BUDGETS, read)


@route("PUT", "/budgets")
async def set_budget(services: Services, body: Budget) -> Balance:
    """Add a budget, or replace the one with the same `scope` and `target`."""
    from actors.ledger.periods import time_zone

    if not (body.tokens or body.usd):
        raise Refusal("bad_request", "A budget needs a limit in tokens, in US dollars, or both.")
    if body.scope == "day" and (body.target or not body.zone):
        raise Refusal("bad_request", "The day's budget needs a time zone, and takes no target.")
    if body.zone:
        time_zone(body.zone)
    return await services.ask_host(None, BUDGETS, SetBudget(replace(body, target=await _target(services, body))))


@route("DELETE", "/budgets")
async def remove_budget(services: Services, query: Subject) -> None:
    """Remove a budget. What it held goes on."""
    if all(balance.budget.key != query.key for balance in await list_budgets(services)):
        query = replace(query, target=await _target(services, query))
    await services.ask_host(None, BUDGETS, RemoveBudget(query))


async def _target(services: Services, subject: Subject) -> str:
    if subject.scope == "session" and subject.target:
        return (await services.conversations.resolve(subject.target)).id
    if subject.scope != "project":
        return subject.target
    folder, given = absolute_folder(subject.target), os.path.normpath(subject.target)
    projects = {Payer.of(session).project for session in services.directory.newest()}
    return given if given in projects else folder  # this host's links say nothing of another's folders
