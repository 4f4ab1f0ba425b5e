"""Attachments on disk: each is the one file in a folder named by its id, so it keeps the name that the person knows."""

import os
import re
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from wrappers.prompt import Attachment, ImageType

UNSENT_DAYS = 30
NAME_BYTES = 200
_UNFINISHED = ".outrider-"
_UNFIT = re.compile(r"[/\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]|^\.(?=\.?$|outrider-)")
_SIGNATURES: dict[ImageType, bytes] = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}


class AttachmentStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._unsent = folder / ".unsent"
        """Has an empty file, dated by the upload, for each attachment that no prompt has used."""

    def reserve(self, attachment: str, name: str) -> Path:
        self.folder.mkdir(0o700, exist_ok=True)
        self._unsent.mkdir(exist_ok=True)
        if not (self.folder / attachment).exists():
            (self._unsent / attachment).touch()
            (self.folder / attachment).mkdir()
        return self.folder / attachment / _file_name(name)

    def describe(self, attachment: str, host: str) -> Attachment | None:
        for path in self.folder.glob(f"{attachment}/*"):
            if path.is_file() and not path.name.startswith(_UNFINISHED):
                return Attachment(attachment, host, path.name, path.stat().st_size, str(path), _image_type(path))
        return None

    def keep(self, attachments: Iterable[Attachment]) -> None:
        for attachment in attachments:
            (self._unsent / attachment.id).unlink(missing_ok=True)

    def remove_abandoned(self) -> None:
        for mark in self._unsent.glob("*"):
            try:
                abandoned = time.time() - mark.stat().st_mtime > UNSENT_DAYS * 86400
            except FileNotFoundError:  # sent just now
                continue
            if abandoned:
                shutil.rmtree(self.folder / mark.name, ignore_errors=True)
                mark.unlink(missing_ok=True)


def _file_name(name: str) -> str:
    """One part of a path and one line of a prompt, with its extension, whatever was given."""
    stem, extension = os.path.splitext(_UNFIT.sub("_", name))
    return _clip(stem, NAME_BYTES) + _clip(extension, 20)


def _clip(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _image_type(path: Path) -> ImageType | None:
    """By the content, since a vendor refuses the whole conversation over an image of another type than is declared."""
    with path.open("rb") as file:
        start = file.read(12)
    return next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, start, re.DOTALL)), None)
