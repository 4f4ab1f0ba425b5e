"""The images that an agent views or makes. An item holds only their names, and the session stores the rest."""

import base64
import hashlib
import os
import re
from contextlib import suppress

from msgspec.structs import replace

from wrappers.prompt import Image
from wrappers.timeline.items import Tool

MAX_IMAGE_BYTES = 20 * 1024 * 1024
NOT_KEPT = f"[An image is not shown: it is not a readable PNG, JPEG, GIF or WebP of up to {MAX_IMAGE_BYTES >> 20} MiB.]"


def recognise(data: bytes) -> Image | None:
    """The type is read from the bytes, since an agent could claim one that runs scripts."""
    if len(data) > MAX_IMAGE_BYTES:
        return None
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return Image("image/png", data)
    if data.startswith(b"\xff\xd8\xff"):
        return Image("image/jpeg", data)
    if data.startswith((b"GIF87a", b"GIF89a")):
        return Image("image/gif", data)
    return Image("image/webp", data) if re.match(rb"(?s)RIFF....WEBP", data) else None


def from_base64(encoded: str) -> bytes:
    """Takes a ``data:`` address too. What is not base64 gives no bytes, which are no image."""
    with suppress(ValueError):
        return base64.b64decode(encoded.rpartition(",")[2])
    return b""


def from_file(path: str) -> bytes:
    """For the session alone, as a wrapper does no I/O. A pipe or a device is never opened."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(MAX_IMAGE_BYTES + 1)
    return b""


class Images:
    def __init__(self) -> None:
        self.unsaved: dict[str, Image] = {}
        """By name, since the owner last cleared this."""
        self.files: list[tuple[int, str]] = []
        """The id of each call just closed whose image the agent gave only as a path, for the owner to attach."""

    def attach(self, tool: Tool, *contents: bytes) -> Tool:
        """An image is named by its content, so one that is seen again, or replayed, is stored once."""
        for data in contents:
            if image := recognise(data):
                name = hashlib.sha256(data).hexdigest()[:32]
                self.unsaved[name] = image
                tool = replace(tool, images=tuple(dict.fromkeys((*tool.images, name))))
            else:
                tool = replace(tool, text=f"{tool.text}\n{NOT_KEPT}".lstrip("\n"))
        return tool
