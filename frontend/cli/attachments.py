"""The ``--file`` option of ``run`` and ``send``."""

from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import click

from frontend.cli.api import Api, Failure, Json
from gateway.version import MAX_ATTACHMENT

file_option = click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help=f"Attach any file of up to {MAX_ATTACHMENT >> 20} MiB. May be repeated.",
)


def upload_all(api: Api, files: tuple[Path, ...], host: object) -> list[Json]:
    for path in files:
        if path.stat().st_size > MAX_ATTACHMENT:
            raise Failure(f"{path} is larger than the limit of {MAX_ATTACHMENT >> 20} MiB.", "too_large")
    return [_upload(api, path, {"host": host} if host not in (None, "auto") else {}) for path in files]


def _upload(api: Api, path: Path, where: Json) -> Json:
    query = urlencode({"name": path.name, **where}, errors="replace")
    with path.open("rb") as file:
        attachment: Json = api.request("POST", f"/attachments?{query}", iter(partial(file.read, 256 * 1024), b""))
    return attachment
