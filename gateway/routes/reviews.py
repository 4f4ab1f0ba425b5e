"""The route that asks an agent for a code review."""

import secrets
from typing import Annotated

from msgspec import Meta

from actors.session.messages import Send
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body
from wrappers.prompt import Identifier, Prompt, Review

Ref = Annotated[str, Meta(pattern=r"^[^-\x00-\x20\x7f][^\x00-\x20\x7f]*$(?!\n)", max_length=250)]


class ReviewBody(Body, frozen=True):
    """One of the branch to compare with, a commit, or instructions. With none, the uncommitted changes are reviewed.

    Sending the same ``id`` again has no further effect.
    """

    base: Ref | None = None
    commit: Ref | None = None
    text: str | None = None
    id: Identifier | None = None


@route("POST", "/sessions/{session}/reviews")
async def start_review(services: Services, session: Session, body: ReviewBody) -> Session:
    """Have the agent review code. This is a turn, and is queued like a prompt."""
    if sum(given is not None for given in (body.base, body.commit, body.text)) > 1:
        raise Refusal("bad_request", "A review takes only one of base, commit and text.")
    if body.base:
        review, text = Review("branch", body.base), f"Review the changes against {body.base}"
    elif body.commit:
        review, text = Review("commit", body.commit), f"Review commit {body.commit}"
    elif body.text is not None:
        review, text = Review("custom"), body.text
    else:
        review, text = Review("working_tree"), "Review the uncommitted changes"
    prompt = Prompt(body.id or secrets.token_hex(8), text, review=review)
    return await services.update_session(session.host, session.id, Send(prompt))
