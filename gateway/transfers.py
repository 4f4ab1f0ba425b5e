"""Carries a file between an HTTP client and a files actor, a chunk at a time."""

import logging
import secrets
from collections.abc import AsyncIterator, Callable
from pathlib import PurePosixPath
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Send

from actors.files.messages import (
    CHUNK,
    MAX_UPLOAD,
    DescribeFile,
    FinishUpload,
    Place,
    ReadChunk,
    ReleaseUpload,
    Uploaded,
    WriteChunk,
    too_large,
)
from bus.address import Address
from bus.codec import Envelope
from bus.messages import Ask, Refusal
from gateway.services import Services

log = logging.getLogger(__name__)
FLUSH_SECONDS = 300.0
IMAGE_TYPES = {
    **{f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    ".jpg": "image/jpeg",
    ".ico": "image/x-icon",
    ".svg": "image/svg+xml",
}
"""All else is served as plain bytes, so that no file can be loaded as a script or a style of the page."""


async def send_upload(
    services: Services, actor: Address, request: Request, begin: Callable[[str], Ask[None]], limit: int = MAX_UPLOAD
) -> Uploaded:
    """Stream a request's body to a files actor. ``begin`` makes, from the upload's name, the ask that says where to."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large(limit)
    return await send_chunks(services, actor, _in_chunks(request.stream()), begin)


async def send_chunks(
    services: Services, actor: Address, chunks: AsyncIterator[bytes], begin: Callable[[str], Ask[None]]
) -> Uploaded:
    upload, offset = secrets.token_hex(8), 0
    try:
        await services.ask(actor, begin(upload))
        async for chunk in chunks:
            await services.ask(actor, WriteChunk(upload, offset, chunk))
            offset += len(chunk)
        return await services.ask(actor, FinishUpload(upload), FLUSH_SECONDS)
    finally:
        services.node.send(Envelope(actor, services.address, ReleaseUpload(upload)))


async def download(services: Services, actor: Address, place: Place, version: str | None = None) -> StreamingResponse:
    """Answer with a file, in a way that no browser shows as a page."""
    info = await services.ask(actor, DescribeFile(place))
    # Read before the status is sent, so that a refusal can still be told.
    first = await services.ask(actor, ReadChunk(place, version or info.version, 0))

    async def chunks() -> AsyncIterator[bytes]:
        yield first[: info.size]
        for offset in range(CHUNK, info.size, CHUNK):
            yield await services.ask(actor, ReadChunk(place, info.version, offset))

    path = PurePosixPath(place.path)
    headers = {
        "content-length": str(info.size),
        "content-disposition": f"attachment; filename*=UTF-8''{quote(path.name, safe='')}",
        "content-security-policy": "sandbox; default-src 'none'",
        "cache-control": "no-store",
        "etag": f'"{info.version}"',
    }
    return Download(chunks(), 200, headers, IMAGE_TYPES.get(path.suffix.lower(), "application/octet-stream"))


class Download(StreamingResponse):
    async def stream_response(self, send: Send) -> None:
        try:
            await super().stream_response(send)
        except Refusal as refusal:  # the server closes an unfinished response, and the client sees that it is short
            log.warning("A download was cut short: %r", refusal.reason)


async def _in_chunks(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    held = bytearray()
    async for piece in pieces:
        held += piece
        while len(held) >= CHUNK:
            yield bytes(held[:CHUNK])
            del held[:CHUNK]
    if held:
        yield bytes(held)
