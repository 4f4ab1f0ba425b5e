"""Routes for sessions. ``{session}`` is an id, the start of one, or a title."""

import asyncio
import secrets
from contextlib import suppress
from typing import Annotated, cast

from msgspec import Meta, Raw, Struct
from msgspec.structs import replace
from starlette.responses import Response

from actors.drafts.messages import NEW_SESSION
from actors.session.frames import Page
from actors.session.messages import (
    Close,
    Create,
    Describe,
    Interrupt,
    ReadClock,
    ReadImage,
    ReadPage,
    ReadToolImage,
    ReadWork,
    Resend,
    Respond,
    Send,
)
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.attachments import bring_to
from gateway.placement import Candidate
from gateway.plugins.commands import expand
from gateway.routing import never, route
from gateway.services import Services
from gateway.shapes import AnswerBody, Body, Needs, NewSession, PromptBody
from wrappers.prompt import Image, Prompt
from wrappers.timeline.items import Answer, Request

Count = Annotated[int, Meta(ge=0, le=2**31)]


class ListQuery(Body, frozen=True):
    limit: Count | None = None


class FindQuery(Body, frozen=True):
    session: str


class PageQuery(Body, frozen=True):
    before: Count | None = None
    after: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 200


class WorkQuery(Body, frozen=True):
    after: Count = 0
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 200


class WaitQuery(Body, frozen=True):
    timeout: Annotated[float, Meta(ge=0, le=3600)] = 30


class Clock(Struct, frozen=True):
    now: int


@route("GET", "/sessions")
async def list_sessions(services: Services, query: ListQuery) -> list[Session]:
    """List sessions, the latest changed first."""
    return services.directory.newest(query.limit)


@route("GET", "/find")
async def find_session(services: Services, query: FindQuery) -> Session:
    """Find a session by a title that a path cannot hold."""
    return await services.conversations.resolve(query.session)


@route("POST", "/sessions")
async def create_session(services: Services, body: NewSession) -> Session:
    """Start a session."""
    session_id = body.id or secrets.token_hex(6)
    async with services.placement.place(session_id, body) as (host, reason):
        # The first prompt has a fixed id by default, so that repeating the request does not send it again.
        prompt = await _prompt(services, host, body.prompt, "first") if body.prompt else None
        create = Create(
            body.harness,
            body.cwd,
            prompt and replace(prompt, text=await expand(services, prompt.text, host, body.harness)),
            body.model,
            body.title,
            reason,
            body.mode,
            body.worktree,
            body.settings,
            body.account,
        )
        session = await services.update_session(host, session_id, create)
    if prompt and body.prompt and body.prompt.from_draft:
        await services.drafts.take_out(NEW_SESSION, session_id, prompt)
    return session


@route("POST", "/placements", audited=never)
async def rate_hosts(services: Services, body: Needs) -> list[Candidate]:
    """Say which hosts could start such a session, the best first. Nothing starts."""
    return await services.placement.candidates(body)


@route("GET", "/sessions/{session}", access="own_agent")
async def describe_session(services: Services, session: Session) -> Session:
    """Describe a session. If its host is unreachable, this is the last that was known of it."""
    try:
        return await services.update_session(session.host, session.id, Describe())
    except Refusal as refusal:
        if refusal.code not in ("unreachable", "outcome_unknown"):
            raise
    return session.as_stale(None) if session.stored else services.directory.resolve(session.id)


@route("GET", "/sessions/{session}/items", access="own_agent")
async def read_items(services: Services, session: Session, query: PageQuery) -> Page:
    """Read the timeline: forwards from `after`, or else backwards from `before` or the end. A page ends after 1 MiB."""
    return cast(Page, Raw(await services.ask_session(session, ReadPage(query.limit, query.before, query.after))))


@route("GET", "/sessions/{session}/subagents/{call:int}/items", access="own_agent")
async def read_sub_agent(services: Services, session: Session, call: int, query: WorkQuery) -> Page:
    """Read what the sub-agent of a tool call did, forwards from `after`. A page ends after 1 MiB."""
    return cast(Page, Raw(await services.ask_session(session, ReadWork(call, query.limit, query.after))))


@route("GET", "/sessions/{session}/wait")
async def wait_for_session(services: Services, session: Session, query: WaitQuery) -> Session:
    """Answer when nothing is running or about to, or after `timeout` seconds with the state `running` or `stale`."""
    session = await describe_session(services, session)  # the list may not show the client's last command yet
    with suppress(TimeoutError):
        async with asyncio.timeout(query.timeout):
            await services.directory.wait_until_settled(session.id)
    return session if session.stored and not session.revision else services.directory.resolve(session.id)


@route("POST", "/sessions/{session}/prompts")
async def send_prompt(services: Services, session: Session, body: PromptBody) -> Session:
    """Prompt, queue or steer; this resumes a stopped session. The prompt is on disk when this answers."""
    prompt = await _prompt(services, session.host, body, secrets.token_hex(8))
    text = await expand(services, prompt.text, session.host, session.harness, session)
    session = await services.update_session(session.host, session.id, Send(replace(prompt, text=text), body.steer))
    if body.from_draft:
        await services.drafts.take_out(session.id, session.id, prompt)
    return session


@route("GET", "/sessions/{session}/prompts/{prompt}/images/{index:int}")
async def read_image(services: Services, session: Session, prompt: str, index: int) -> Response:
    """Get an image of a prompt."""
    return _shown(await services.ask_session(session, ReadImage(prompt, index)))


@route("GET", "/sessions/{session}/images/{name}")
async def read_tool_image(services: Services, session: Session, name: str) -> Response:
    """Get an image that a tool call names."""
    return _shown(await services.ask_session(session, ReadToolImage(name)))


@route("GET", "/sessions/{session}/clock")
async def read_clock(services: Services, session: Session) -> Clock:
    """Tell the time on the session's host, in epoch milliseconds. A countdown to `wakes_at` needs it."""
    return Clock(await services.ask_session(session, ReadClock()))


@route("POST", "/sessions/{session}/items/{item:int}/resend")
async def resend_prompt(services: Services, session: Session, item: int) -> Session:
    """Send again a prompt whose delivery is `not_sent` or `unknown`. However often this is called, it goes once."""
    return await services.update_session(session.host, session.id, Resend(item))


@route("POST", "/sessions/{session}/answer")
async def answer_request(services: Services, session: Session, body: AnswerBody) -> Request:
    """Settle an open approval or question."""
    request = body.request
    if request is None:  # named now, so that an answer that is delayed or sent again cannot settle a later request
        request = _only_one((await services.ask_session(session, Describe())).requests)
    return await services.ask_session(session, Respond(request, Answer(body.decision, body.reason, body.answers)))


@route("POST", "/sessions/{session}/stop")
async def stop_turn(services: Services, session: Session) -> Session:
    """Interrupt the turn. Queued prompts go onto the timeline as not sent."""
    return await services.update_session(session.host, session.id, Interrupt())


@route("POST", "/sessions/{session}/close")
async def close_session(services: Services, session: Session) -> Session:
    """End the agent and all its descendants. The session stays, and a prompt resumes it."""
    return await services.update_session(session.host, session.id, Close())


def _shown(image: Image) -> Response:
    return Response(image.data, headers={"cache-control": "private, max-age=86400"}, media_type=image.media_type)


def _only_one(requests: tuple[int, ...]) -> int:
    if not requests:
        raise Refusal("no_request", "No request is open.")
    if len(requests) > 1:
        raise Refusal("several_requests", f"Several requests are open, so name one: {', '.join(map(str, requests))}.")
    return requests[0]


async def _prompt(services: Services, host: str, body: PromptBody, default_id: str) -> Prompt:
    attachments = [await bring_to(services, host, wanted) for wanted in body.attachments]
    return Prompt(body.id or default_id, body.text, body.images, tuple(attachments))
