"""Finds attachments on hosts, and brings them to the host of their prompt."""

import os
from collections.abc import AsyncIterator

from actors.attachments.messages import STORE, BeginAttachment, DescribeAttachment
from actors.attachments.store import UNSENT_DAYS
from actors.files.messages import CHUNK, DescribeFile, Place, ReadChunk
from actors.files.paths import to_text
from bus.address import Address
from bus.messages import Refusal
from gateway.services import Services
from gateway.shapes import AttachmentId
from gateway.transfers import send_chunks
from wrappers.prompt import Attachment


def store_of(services: Services, host: str | None) -> Address:
    return f"{host or services.node.name}/{STORE}"


def place_of(attachment: Attachment) -> Place:
    return Place(os.path.dirname(attachment.path), to_text(attachment.name))


async def find(services: Services, host: str | None, attachment: str) -> Attachment:
    if found := await services.ask(store_of(services, host), DescribeAttachment(attachment)):
        return found
    raise Refusal("not_found", f"There is no attachment {attachment}. One that is not sent is kept {UNSENT_DAYS} days.")


async def bring_to(services: Services, host: str, wanted: AttachmentId) -> Attachment:
    """Copy it there, unless it already is. A new session's host may be chosen only after the upload."""
    target, source = store_of(services, host), store_of(services, wanted.host or host)
    if found := await services.ask(target, DescribeAttachment(wanted.id)):
        return found
    original = await find(services, wanted.host or host, wanted.id)

    async def chunks() -> AsyncIterator[bytes]:
        info = await services.ask(source, DescribeFile(place_of(original)))
        for offset in range(0, info.size, CHUNK):
            yield await services.ask(source, ReadChunk(place_of(original), info.version, offset))

    await send_chunks(
        services, target, chunks(), lambda upload: BeginAttachment(upload, wanted.id, original.name, original.size)
    )
    return await find(services, host, wanted.id)
