"""Routes for the keeper. Unless it is on, its actions are refused as `keeper_unasked` or `keeper_off`."""

from typing import Any

from msgspec import ValidationError, convert
from starlette.websockets import WebSocket

from actors.keeper.messages import (
    KEEPER,
    PATIENCE,
    CloseKeptTerminal,
    ForkKept,
    OpenKeptTerminal,
    Place,
    ReadKeeper,
    ReadKept,
    ReadKeptConfiguration,
    ReadKeptDiffs,
    RevertKept,
    RevertSession,
    SwitchKeeper,
)
from actors.keeper.shapes import KeeperStatus
from actors.session.messages import session_address
from actors.session.summary import Session
from actors.store.messages import STORE, ListConversations, Locate
from actors.store.shapes import stored_id
from bus.messages import Ask, Refusal, Result
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, OnHost
from gateway.socket_routing import socket_route
from gateway.viewer import Viewer
from wrappers.prompt import Identifier
from wrappers.service import KeptConversation, KeptTerminal
from wrappers.timeline.items import Diff

NEIGHBOURS = 50
"""How many of a folder's latest conversations are looked at for a turn outside Outrider."""


class SwitchBody(Body, frozen=True):
    on: bool


class PromptQuery(Body, frozen=True):
    prompt: Identifier


class KeptForkBody(Body, frozen=True):
    """The fork ends just before the prompt ``before``, if there is one."""

    before: Identifier | None = None


class Confirmation(Body, frozen=True, kw_only=True):
    """This changes files, so it is refused as ``unconfirmed`` without the person's yes."""

    confirmed: bool = False


class RevertBody(Confirmation, frozen=True):
    before: Identifier


@route("GET", "/keeper")
async def read_keeper(services: Services, query: OnHost) -> KeeperStatus:
    """Say whether a host's keeper is on, how its servers are, and which terminals they have. Nothing starts."""
    return await services.ask_host(query.host, KEEPER, ReadKeeper())


@route("PUT", "/keeper")
async def switch_keeper(services: Services, query: OnHost, body: SwitchBody) -> KeeperStatus:
    """Keep the person's answer on a host. On starts nothing yet; off ends the servers and their terminals."""
    return await services.ask_host(query.host, KEEPER, SwitchKeeper(body.on))


@route("GET", "/sessions/{session}/keeper")
async def read_kept(services: Services, session: Session) -> KeptConversation:
    """Give a conversation's latest prompts, staged revert, children, todos and pending questions."""
    return await _ask(services, session, ReadKept(_place(session)))


@route("GET", "/sessions/{session}/keeper/diffs")
async def read_kept_diffs(services: Services, session: Session, query: PromptQuery) -> list[Diff]:
    """Give what the answer to a prompt changed, by the agent's own snapshots."""
    return await _ask(services, session, ReadKeptDiffs(_place(session), query.prompt))


@route("GET", "/sessions/{session}/keeper/configuration")
async def read_kept_configuration(services: Services, session: Session) -> dict[str, Any]:
    """Give the agent's configuration for the session's folder, without credentials."""
    return await _ask(services, session, ReadKeptConfiguration(session.harness, session.cwd))


@route("POST", "/sessions/{session}/keeper/fork")
async def fork_kept(services: Services, session: Session, body: KeptForkBody) -> Session:
    """Copy a conversation in the agent's own store. No agent starts."""
    kept = await read_kept(services, session)
    before = body.before or (kept.staged.prompt if kept.staged else None)
    if before and kept.prompts[_index_of(kept, before)].after is None:
        raise Refusal("conflict", "A fork before the first prompt would be empty. Start a new session.")
    copy = await _ask(services, session, ForkKept(_place(session), before))
    await services.ask_host(session.host, f"{STORE}/{session.harness}", Locate(copy))  # so that it is listed
    return await services.conversations.resolve(stored_id(session.host, session.harness, copy))


@route("POST", "/sessions/{session}/keeper/revert")
async def revert_kept(services: Services, session: Session, body: RevertBody) -> KeptConversation:
    """Stage a revert to just before a prompt. Files change at once, and the next prompt commits it."""
    kept = await read_kept(services, session)
    if kept.staged:
        raise Refusal("conflict", "A revert is staged already. Take it back first.")
    index = _index_of(kept, body.before)
    wanted = RevertSession(kept.prompts[index], kept.prompts[index - 1].time if index else None)
    return await _revert(services, session, wanted, body)


@route("POST", "/sessions/{session}/keeper/unrevert")
async def unrevert_kept(services: Services, session: Session, body: Confirmation) -> KeptConversation:
    """Take back the staged revert, with its files."""
    if not (await read_kept(services, session)).staged and not session.revert_staged:
        raise Refusal("conflict", "No revert is staged.")
    return await _revert(services, session, RevertSession(None), body)


@route("POST", "/sessions/{session}/keeper/terminals")
async def open_kept_terminal(services: Services, session: Session) -> KeptTerminal:
    """Open a terminal of the agent's server in the session's folder."""
    return await _ask(services, session, OpenKeptTerminal(session.harness, session.cwd))


@route("DELETE", "/hosts/{host}/keeper/terminals/{terminal}")
async def close_kept_terminal(services: Services, host: str, terminal: str) -> None:
    """End a terminal of a server."""
    await services.ask_host(host, KEEPER, CloseKeptTerminal(terminal), PATIENCE)


@socket_route("/hosts/{host}/keeper/terminals/{terminal}")
async def view_kept_terminal(services: Services, socket: WebSocket, host: str, terminal: str) -> None:
    try:
        convert(terminal, Identifier)
    except ValidationError:
        raise Refusal("not_found", "There is no such terminal.") from None
    await socket.accept()
    await Viewer(services, socket, host, KEEPER, terminal).serve()


async def _ask(services: Services, session: Session, message: Ask[Result]) -> Result:
    return await services.ask_host(session.host, KEEPER, message, PATIENCE)


def _place(session: Session) -> Place:
    if session.agent.conversation is None:
        raise Refusal("conflict", "The agent has stored no conversation yet.")
    return Place(session.harness, session.cwd, session.agent.conversation)


def _index_of(kept: KeptConversation, prompt: str) -> int:
    for index, each in enumerate(kept.prompts):
        if each.id == prompt:
            return index
    raise Refusal("not_found", f"{prompt} is none of this conversation's latest prompts.")


async def _revert(services: Services, session: Session, wanted: RevertSession, body: Confirmation) -> KeptConversation:
    if not body.confirmed:
        raise Refusal("unconfirmed", "This changes files. Look at which, and confirm that.")
    in_folder = ListConversations(NEIGHBOURS, harness=session.harness, cwd=session.cwd)
    for other in (await services.conversations.newest(in_folder, session.host)).conversations:
        if other.external:
            raise Refusal("conflict", f"Another process works on {other.id} in this folder. Wait for it.")
    if session.stored and not wanted.before:  # it was staged outside Outrider, and there is no timeline to mend
        await _ask(services, session, RevertKept(_place(session), None))
    else:
        reverted = await services.ask(session_address(session.host, session.id), wanted, PATIENCE)
        services.directory.update(session.host, [reverted])
    return await read_kept(services, session)
