"""``outrider files``."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPResponse
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import BinaryIO
from urllib.parse import urlencode

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, show, show_table

PAGE = 10_000
FLUSH_SECONDS = 330.0
"""A host may take five minutes to get a large upload onto its disk."""
HINT = "Add --overwrite to replace it."


@click.command()
@click.argument("session")
@click.argument("action", type=click.Choice(["ls", "get", "put"]), default="ls")
@click.argument("source", required=False)
@click.argument("target", required=False)
@click.option("--overwrite", is_flag=True, help="Replace a file that exists.")
@json_option
@with_api
def files(
    api: Api, session: str, action: str, source: str | None, target: str | None, overwrite: bool, as_json: bool
) -> None:
    """List, download or upload files in a session's folder.

    \b
    ls [FOLDER]
    get PATH [LOCAL]    LOCAL may be a folder, or - for standard output
    put LOCAL [PATH]    PATH may end in / for a folder; LOCAL - reads standard input
    """
    route = f"{api.session_path(session)}/files"
    if action == "ls":
        if target:
            raise click.UsageError("ls takes one folder.")
        return show_table(list(_entries(api, route, source or "")), as_json, ["kind", "size", "name"])
    if not source or (action, source, target) == ("put", "-", None):
        raise click.UsageError(f"{action} needs the path of a file.")
    try:
        done = (_get if action == "get" else _put)(api, f"{route}/content", source, target, overwrite)
    except OSError as error:
        raise Failure(f"{error.filename or source}: {error.strerror}.") from None
    return show(done, as_json, done["path"]) if done else None


def _entries(api: Api, route: str, folder: str) -> Iterator[Json]:
    after: str | None = ""
    while after is not None:
        page = api.get(route, path=folder, after=after, limit=PAGE)
        yield from page["entries"]
        after = page["next"]


def _get(api: Api, route: str, path: str, target: str | None, overwrite: bool) -> Json | None:
    local = Path(target or ".")
    local = local / PurePosixPath(path).name if local.is_dir() else local
    with api.respond("GET", f"{route}?{urlencode({'path': path}, errors='replace')}") as response:
        if target == "-":
            copy_whole(response, sys.stdout.buffer)
            return None
        if os.path.lexists(local) and not overwrite:
            raise Failure(f"{local} already exists. {HINT}", "exists")
        with replacing(local.resolve()) as file:
            copy_whole(response, file)
    return {"path": str(local), "size": local.stat().st_size}


def copy_whole(response: HTTPResponse, file: BinaryIO) -> None:
    shutil.copyfileobj(response, file)
    if response.length:
        raise Failure("The download was cut short: the file changed meanwhile, or its host was lost.", "cut")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        raise Failure(f"{path} is not a file.")
    with TemporaryDirectory(prefix=".outrider-", dir=path.parent) as scratch:
        part = Path(scratch, "part")
        with part.open("wb") as file:
            yield file
        if path.exists():
            shutil.copymode(path, part)
        part.replace(path)


def _put(api: Api, route: str, source: str, target: str | None, overwrite: bool) -> Json:
    path = target if target and not target.endswith("/") else (target or "") + Path(source).name
    api.timeout = FLUSH_SECONDS
    with click.open_file(source, "rb") as file:
        try:
            query = urlencode({"path": path, "overwrite": overwrite}, errors="replace")
            uploaded: Json = api.request("PUT", f"{route}?{query}", iter(lambda: file.read(256 * 1024), b""))
        except Failure as failure:
            raise Failure(f"{failure.message} {HINT}", failure.code) if failure.code == "exists" else failure from None
    return uploaded
