"""Routes for the files of prompts."""

import secrets
from typing import Annotated

import msgspec
from msgspec import Meta
from starlette.requests import Request
from starlette.responses import Response

from actors.attachments.messages import BeginAttachment
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.attachments import find, place_of, store_of
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import OnHost
from gateway.transfers import download, send_upload
from gateway.version import MAX_ATTACHMENT
from wrappers.prompt import Attachment, Identifier


class AttachQuery(OnHost, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=1000)]


@route("POST", "/attachments")
async def upload_attachment(services: Services, query: AttachQuery, request: Request) -> Attachment:
    """Keep the body, of up to 50 MiB, as a file that a prompt can name among its `attachments`."""
    attachment = secrets.token_hex(8)
    await send_upload(
        services,
        store_of(services, query.host),
        request,
        lambda upload: BeginAttachment(upload, attachment, query.name, MAX_ATTACHMENT),
        MAX_ATTACHMENT,
    )
    return await find(services, query.host, attachment)


@route("GET", "/attachments/{attachment}")
async def download_attachment(services: Services, attachment: str, query: OnHost) -> Response:
    """Get an attachment from a host."""
    return await _download(services, query.host, attachment)


@route("GET", "/sessions/{session}/attachments/{attachment}")
async def download_sent_attachment(services: Services, session: Session, attachment: str) -> Response:
    """Get an attachment from a session's host, whatever that was called when it was sent."""
    return await _download(services, session.host, attachment)


async def _download(services: Services, host: str | None, attachment: str) -> Response:
    try:
        found = await find(services, host, msgspec.convert(attachment, Identifier))
    except msgspec.ValidationError:
        raise Refusal("bad_request", "That is not the id of an attachment.") from None
    response = await download(services, store_of(services, host), place_of(found))
    response.headers["cache-control"] = "private, max-age=86400"
    if found.image:  # none of these types can hold a script
        response.headers["content-type"] = found.image
        response.headers["content-disposition"] = response.headers["content-disposition"].replace(
            "attachment", "inline", 1
        )
    return response
