"""The route that continues a conversation on another harness or host."""

import secrets

from actors.accounts.shapes import AccountName
from actors.handoff.actor import DIGESTS, MakeDigest
from actors.session.messages import Create, ReadPage
from actors.session.summary import Session
from actors.store.messages import Import
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, HostName, Name, NewSession
from wrappers.prompt import Handoff, Identifier, Prompt

TITLE_END = " (handoff)"
TITLE_START = 200 - len(TITLE_END)


class NewHandoff(Body, frozen=True):
    """``host`` and ``cwd`` are by default the source's. Sending the same ``id`` again returns the session it made.

    So is ``account``, if the harness is the same.
    """

    harness: Name
    prompt: str = ""
    host: HostName | None = None
    cwd: str | None = None
    title: Name | None = None
    id: Identifier | None = None
    account: AccountName | None = None


@route("POST", "/sessions/{session}/handoff")
async def hand_off(services: Services, session: Session, body: NewHandoff) -> Session:
    """Start a session from a digest of this one's transcript. This one is left as it is, and no file is carried."""
    new_id = body.id or secrets.token_hex(6)
    account = body.account or (session.requested_account if body.harness == session.harness else None)
    wanted = NewSession(
        body.harness, body.cwd or _folder(session, body.host), account=account, host=body.host or session.host
    )
    title = body.title or session.title.removesuffix(TITLE_END)[:TITLE_START] + TITLE_END
    async with services.placement.place(new_id, wanted) as (host, reason):
        prompt = None
        if not services.directory.get(new_id):  # a repeat must not bring a second, later digest
            prompt = Prompt("first", body.prompt, handoff=await _describe(services, session, host))
        create = Create(body.harness, wanted.cwd, prompt, title=title, placed=reason, mode="chat", account=account)
        return await services.update_session(host, new_id, create)


async def _describe(services: Services, source: Session, host: str) -> Handoff:
    if source.stored:
        await services.ask_session(source, Import())
    await services.ask_session(source, ReadPage(1))  # which saves what the agent has said so far
    digest = await services.ask_host(source.host, f"{DIGESTS}/{source.id}", MakeDigest())
    return Handoff(source.id, source.title, source.harness, source.host, source.cwd, host != source.host, digest)


def _folder(session: Session, host: str | None) -> str:
    """A worktree is only on its own host."""
    tree = session.worktree
    return tree.project if tree and (tree.removed or host not in (None, session.host)) else session.cwd
