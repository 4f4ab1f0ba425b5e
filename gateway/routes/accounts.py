"""Routes for a host's accounts and pools. No reply holds a key."""

import secrets

from msgspec import ValidationError, convert

from actors.accounts.messages import ACCOUNTS, ListAccounts, PutAccount, PutPool, RemoveAccount
from actors.accounts.shapes import Account, AccountName, HostAccounts, Members, Pool, Provider
from actors.session.messages import ChangeAccount, Create
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, OnHost


class KeyBody(Body, frozen=True):
    key: str
    provider: Provider | None = None


class AccountLoginBody(Body, frozen=True):
    provider: Provider | None = None


class PoolBody(Body, frozen=True):
    accounts: Members
    move: bool = False
    to_metered: bool = False


class AccountChoice(Body, frozen=True):
    """An account or a pool."""

    account: AccountName


@route("GET", "/accounts")
async def list_accounts(services: Services, query: OnHost) -> HostAccounts:
    """List a host's accounts and pools, and what can be added for each harness."""
    return await services.ask_host(query.host, ACCOUNTS, ListAccounts())


@route("PUT", "/accounts/{harness}/{name}")
async def put_key(services: Services, harness: str, name: str, query: OnHost, body: KeyBody) -> Account:
    """Add an account with an API key, or replace its key for the agents that start from now on."""
    return await services.ask_host(query.host, ACCOUNTS, PutAccount(harness, _valid(name), body.key, body.provider))


@route("POST", "/accounts/{harness}/{name}/login")
async def log_in_account(services: Services, harness: str, name: str, query: OnHost, body: AccountLoginBody) -> Session:
    """Add an account if it is new, and start the agent's own login command for it as a terminal session."""
    await services.ask_host(query.host, ACCOUNTS, PutAccount(harness, _valid(name), None, body.provider))
    create = Create(harness, "~", title=f"Log in: {harness} {name}", mode="terminal", account=name, logging_in=True)
    return await services.update_session(query.host or services.node.name, secrets.token_hex(6), create)


@route("PUT", "/pools/{harness}/{name}")
async def put_pool(services: Services, harness: str, name: str, query: OnHost, body: PoolBody) -> Pool:
    """Add or replace a pool."""
    pool = Pool(harness, _valid(name), body.accounts, body.move, body.to_metered)
    return await services.ask_host(query.host, ACCOUNTS, PutPool(pool))


@route("DELETE", "/accounts/{harness}/{name}")
async def remove_account(services: Services, harness: str, name: str, query: OnHost) -> None:
    """Remove a pool, or an account with its key or login. It is refused as `in_use` while an agent runs under it."""
    register = await list_accounts(services, query)
    known: list[Account | Pool] = [*register.accounts, *register.pools]
    if not any((each.harness, each.name) == (harness, name) for each in known):
        raise Refusal("not_found", f"There is no account or pool {name} for {harness}.")
    running = (each for each in services.directory.of_host(query.host or services.node.name) if each.pid)
    if users := [
        each.id for each in running if each.harness == harness and name in (each.account, each.requested_account)
    ]:
        raise Refusal("in_use", f"{name} is in use. Close these sessions, or change their account: {', '.join(users)}.")
    await services.ask_host(query.host, ACCOUNTS, RemoveAccount(harness, name))


@route("PUT", "/sessions/{session}/account")
async def change_account(services: Services, session: Session, body: AccountChoice) -> Session:
    """Go on under another account or pool. A chat agent at rest is put to sleep; one at work is a `conflict`."""
    return await services.update_session(session.host, session.id, ChangeAccount(body.account))


def _valid(name: str) -> str:
    try:
        return str(convert(name, AccountName))
    except ValidationError:
        raise Refusal("bad_request", "A name has up to 40 lower-case letters, digits, - and _.") from None
