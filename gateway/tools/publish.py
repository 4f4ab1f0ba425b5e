"""The tool ``publish``."""

import asyncio
import os
import secrets
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from actors.files.messages import CHUNK, DescribeFile, Place, ReadChunk, files_address, too_large
from actors.files.paths import refusing
from actors.files.reading import check_is_file
from actors.session.sharing import AdmitPublished, ShowPublished
from actors.storage import write
from gateway.tools.registry import Call, tool
from wrappers.timeline.items import Message, Published

MAX_FILE = 20 << 20


class Publication(Struct, forbid_unknown_fields=True):
    path: Annotated[str, Meta(max_length=4096)]
    text: Annotated[str, Meta(max_length=2000)] = ""


@tool("publish", "show the person a file or HTML page")
async def publish(call: Call, arguments: Publication) -> str:
    """Put a copy of a file from your folder into the chat, as a card with `text` as its caption. It stays private.

    An HTML page runs in a sandbox with no network: put its scripts and styles inline, and its images in data: URLs.
    """
    services, session = call.services, call.session
    files, place = files_address(session.host, session.id), Place(session.cwd, arguments.path)
    info = await services.ask(files, DescribeFile(place))
    check_is_file(info, arguments.path)
    if info.size > MAX_FILE:
        raise too_large(MAX_FILE)
    chunks = [await services.ask(files, ReadChunk(place, info.version, at)) for at in range(0, info.size, CHUNK)]
    await services.ask_session(session, AdmitPublished(max(info.size, 4096)))  # a copy takes a block at least
    copy = Published(secrets.token_hex(16), os.path.basename(os.path.normpath(arguments.path)), info.size)
    await asyncio.to_thread(_keep, services.home.published / copy.id / copy.name, b"".join(chunks))
    await services.ask_session(session, ShowPublished(Message(arguments.text, published=copy)))
    return f"{copy.name} is now in the chat, as a card that only the person can open."


def _keep(file: Path, content: bytes) -> None:
    with refusing(file.name):
        file.parent.mkdir(parents=True)
        write(file, content)
