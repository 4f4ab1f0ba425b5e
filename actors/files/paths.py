"""Paths as they travel, and where they may lead.

A name on disk is any bytes, and one in a message is Unicode. So a byte that is not UTF-8 travels as U+FFFD and its two
hex digits. So do the bytes of a real U+FFFD, which keeps every name distinct.
"""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from actors.files.messages import Place
from bus.messages import Refusal

WITH_KEYS = (
    *("accounts", "runs", "keeper", "guard"),
    *("fleet.json", "membership.json", "logins.json", "push.json", "tls-key.pem", "plugin-secrets.json"),
)
"""Parts of a home, which may lie inside a session's folder. The guard stores each helper's environment."""
_UNSPEAKABLE = re.compile("[\udc80-\udcff\ufffd]")
_ESCAPE = re.compile("\ufffd([89a-f][0-9a-f])".encode())
_CODE_OF: dict[int | None, str] = {
    errno.ENOENT: "not_found",
    errno.ENOTDIR: "not_found",
    errno.EACCES: "forbidden",
    errno.EPERM: "forbidden",
    errno.ENOSPC: "disk_full",
    errno.ENAMETOOLONG: "bad_request",
}


def to_text(name: str | Path) -> str:
    def escape(found: re.Match[str]) -> str:
        return "".join(f"\ufffd{byte:02x}" for byte in found[0].encode(errors="surrogateescape"))

    return _UNSPEAKABLE.sub(escape, os.fsencode(name).decode(errors="surrogateescape"))


def from_text(text: str) -> str:
    return os.fsdecode(_ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), text.encode()))


def resolve(place: Place) -> Path:
    """Return the real path, with every link followed. It need not exist."""
    if "\0" in place.path:
        raise Refusal("bad_request", "A path cannot hold a NUL character.")
    root = Path(os.path.realpath(place.root))
    given = root / from_text(place.path)
    real = Path(os.path.realpath(given))
    # At a loop of links ``realpath`` gives up, and leaves the later ones unresolved.
    if any(map(os.path.islink, (real, *real.parents))):
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
    if not real.is_relative_to(root):
        how = "follows a link out of" if Path(os.path.normpath(given)).is_relative_to(root) else "is outside"
        raise Refusal("forbidden", f"{place.path} {how} the session's folder, {place.root}.")
    if any(part.name in WITH_KEYS and (part.parent / "host.lock").exists() for part in (real, *real.parents)):
        raise Refusal("forbidden", f"{place.path} is among Outrider's keys and logins, which stay on their host.")
    return real


@contextmanager
def refusing(path: str) -> Iterator[None]:
    """Turn what the system says of ``path`` into a refusal."""
    try:
        yield
    except OSError as error:
        raise Refusal(_CODE_OF.get(error.errno, "file_error"), f"{path[:1000] or '.'}: {error.strerror}.") from None
