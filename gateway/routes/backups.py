"""The route for a backup of any host."""

import json
import secrets
from collections.abc import AsyncIterator

from starlette.responses import Response

from actors.files.messages import CHUNK
from actors.fleet.messages import FLEET, FindHost
from bus.codec import Envelope
from gateway.backup.actor import BACKUP, DropArchive, MakeArchive, ReadArchive
from gateway.backup.contents import LEFT_OUT_HEADER, MAKING_SECONDS
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body
from gateway.transfers import Download


class NewBackup(Body, frozen=True):
    host: str | None = None


@route("POST", "/backups")
async def make_backup(services: Services, body: NewBackup) -> Response:
    """Get a gzipped tar of a host's data, without credentials. By default, of the host that answers."""
    host = await services.ask_host(None, FLEET, FindHost(body.host or services.node.name))
    actor = f"{host.name}/{BACKUP}/{secrets.token_hex(8)}"
    archive = await services.ask(actor, MakeArchive(), MAKING_SECONDS)

    async def chunks() -> AsyncIterator[bytes]:
        try:
            for offset in range(0, archive.size, CHUNK):
                yield await services.ask(actor, ReadArchive(offset))
        finally:
            services.node.send(Envelope(actor, services.address, DropArchive()))

    headers = {"content-length": str(archive.size), "cache-control": "no-store"}
    return Download(chunks(), 200, {**headers, LEFT_OUT_HEADER: json.dumps(archive.left_out)}, "application/gzip")
