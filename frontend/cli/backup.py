"""``outrider backup`` and ``restore``. On this machine's home, they need no host."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import click

from frontend.cli.api import Api, Failure, with_api
from frontend.cli.files import copy_whole, replacing
from frontend.cli.output import json_option, moment, one_line, show
from gateway.backup.contents import LEFT_OUT_HEADER, MAKING_SECONDS, BackupError
from gateway.home import Home, StartupError

Writer = Callable[[BinaryIO, Path], list[str]]
"""Writes an archive, given a scratch folder, and returns what it left out."""


@contextmanager
def _failing() -> Iterator[None]:
    try:
        yield
    except (BackupError, StartupError, OSError) as error:
        raise Failure(str(error)) from None


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--host", metavar="NAME", help="Back up this host of the fleet.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@json_option
@with_api
def backup(api: Api, file: Path | None, host: str | None, overwrite: bool, as_json: bool) -> None:
    """Write a host's data to an archive, without credentials. The host may be running.

    FILE - writes to standard output. Default: outrider-DATE-TIME.tar.gz.
    """
    file = file or Path(time.strftime("outrider-%Y%m%d-%H%M%S.tar.gz"))
    write: Writer = partial(_fetch, api, host) if host or api.url else _write_local
    with _failing():
        if file == Path("-"):
            left_out = _to_standard_output(write)
        else:
            left_out = _to_file(write, file, overwrite)
            show({"path": str(file), "size": file.stat().st_size, "left_out": left_out}, as_json, str(file))
    for name in left_out:
        click.echo(f"Left out, as it is not Outrider's or links to elsewhere: {one_line(name)}", err=True)


def _write_local(target: BinaryIO, scratch: Path) -> list[str]:
    from gateway.backup.writing import write_archive

    return write_archive(Home.find(), target, scratch)


def _fetch(api: Api, host: str | None, target: BinaryIO, scratch: Path) -> list[str]:
    api.timeout = MAKING_SECONDS
    with api.respond("POST", "/backups", json.dumps({"host": host}).encode()) as response:
        copy_whole(response, target)
        return list(json.loads(response.getheader(LEFT_OUT_HEADER, "[]")))


def _to_standard_output(write: Writer) -> list[str]:
    if sys.stdout.isatty():
        raise click.UsageError("An archive is not for a terminal. Redirect it, or name a file.")
    with TemporaryDirectory(prefix="outrider-") as scratch:
        return write(sys.stdout.buffer, Path(scratch))


def _to_file(write: Writer, file: Path, overwrite: bool) -> list[str]:
    if file.resolve().is_relative_to(Home.find().path):
        raise Failure(f"{file} is inside the home. Choose a place outside it.")
    if not file.parent.is_dir():
        raise Failure(f"The folder {file.parent} does not exist.")
    if file.exists() and not overwrite:
        raise Failure(f"{file} already exists. Give --overwrite to replace it.")
    with replacing(file.resolve()) as target:
        os.fchmod(target.fileno(), 0o600)
        left_out = write(target, Path(target.name).parent)
        target.flush()
        os.fsync(target)
    file.chmod(0o600)  # it has taken the mode of the file that it replaced
    return left_out


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Move a home that holds data aside, and keep its logins and keys.")
@json_option
def restore(file: BinaryIO, replace: bool, as_json: bool) -> None:
    """Make this home from an archive. No host may run on it.

    FILE - reads standard input.
    """
    from gateway.backup.restoring import restore_archive

    if click.get_current_context().find_root().params["url"]:
        raise click.UsageError("Run this on the machine whose home is to be restored, and without --url.")
    home = Home.find()
    with _failing():
        manifest, aside = restore_archive(home, file, replace=replace)
    lines = [f"Restored the backup of {moment(manifest.created)} to {home.path}. `outrider serve` starts its host."]
    if aside:
        lines.append(f"The old home is now {aside}.")
    if manifest.home != str(home.path) and home.worktrees.exists():
        lines.append(f"Sessions with a worktree still look for it in {manifest.home}.")
    restored = {"home": str(home.path), "created": manifest.created, "old_home": aside and str(aside)}
    show(restored, as_json, "\n".join(lines))
