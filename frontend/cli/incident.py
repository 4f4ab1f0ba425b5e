"""``outrider incident``."""

import io
import json
import os
import tarfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

import click

from frontend.cli.api import Api, Failure, Json, Unreachable, with_api
from frontend.cli.hung_host import check_for_a_hang
from frontend.cli.logs import last_entries
from frontend.cli.output import json_option, show, show_table
from gateway.home import Home
from gateway.monitoring import offline
from gateway.version import VERSION
from wrappers.redaction import Redactor

LOG_ENTRIES = 5_000

Get = Callable[..., Any]
Sources = dict[str, Callable[[], object]]
"""How to get each file of the bundle."""


class Gathered(NamedTuple):
    content: bytes
    missing: str | None = None


@click.command()
@click.option("--session", "sessions", metavar="SESSION", multiple=True, help="Add this transcript. May be repeated.")
@click.option("-o", "--output", metavar="FILE", help="Default: outrider-incident-TIME.tar.gz, in this folder.")
@json_option
@with_api
def incident(api: Api, sessions: tuple[str, ...], output: str | None, as_json: bool) -> None:
    """Write a redacted bundle of all hosts' logs, actors, readings, checks and settings to a local file."""
    output = output or time.strftime("outrider-incident-%Y%m%d-%H%M%S.tar.gz")
    sources = _sources(api, sessions)
    try:
        with open(output, "xb", opener=partial(os.open, mode=0o600)) as file:
            listing = _write(file, sources)
    except OSError as error:
        raise Failure(f"{output} cannot be written: {error.strerror}.") from None
    if as_json:
        return show({"path": output, "files": listing}, True, "")
    show_table(listing, False, ["file", "bytes", "missing"])
    return show(None, False, f"Wrote {output}. It is redacted by rule, so read it before you pass it on.")


def _sources(api: Api, sessions: tuple[str, ...]) -> Sources:
    try:
        check_for_a_hang(api)
        hosts = api.get("/hosts")
    except Failure as failure:
        if api.url:
            raise
        return _sources_in_home(Home.find(), sessions, failure)
    sources: Sources = {"hosts.json": lambda: hosts}
    for name in (host["name"] for host in hosts):
        sources[f"{name}/log.json"] = partial(last_entries, partial(api.get, "/logs", host=name), LOG_ENTRIES)
        sources[f"{name}/audit.json"] = partial(last_entries, partial(api.get, "/audit", kept_by=name), LOG_ENTRIES)
        for part in ("actors", "guard", "doctor", "config"):
            sources[f"{name}/{part}.json"] = partial(api.get, f"/evidence/{part}", host=name)
    return sources | _transcripts(api.get, sessions)


def _sources_in_home(home: Home, sessions: tuple[str, ...], failure: Failure) -> Sources:
    get = partial(offline.answer, home)
    return {
        "local/no-answer.json": failure.message.splitlines,
        "local/log.json": partial(last_entries, partial(get, "/logs"), LOG_ENTRIES),
        "local/audit.json": partial(last_entries, partial(get, "/audit"), LOG_ENTRIES),
        "local/doctor.json": partial(offline.examine, home, status=False, running=not isinstance(failure, Unreachable)),
        "local/config.json": partial(get, "/evidence/config"),
        **_transcripts(get, sessions),
    }


def _transcripts(get: Get, sessions: tuple[str, ...]) -> Sources:
    def read(session: str) -> list[Json]:
        items: list[Json] = []
        while page := get("/evidence/transcript", session=session, after=items[-1]["id"] if items else 0):
            items += page
        return items

    return {
        f"transcripts/{quote(session, safe='', errors='replace')}.json": partial(read, session) for session in sessions
    }


def _write(file: io.BufferedWriter, sources: Sources) -> list[Json]:
    with ThreadPoolExecutor(16) as pool, tarfile.open(fileobj=file, mode="w:gz") as bundle:
        listing = []
        for name, (content, missing) in zip(sources, pool.map(_gather, sources.values()), strict=True):
            listing.append({"file": name, "bytes": len(content), "missing": missing})
            if not missing:
                _add(bundle, name, content)
        _add(bundle, "contents.json", _encode({"version": VERSION, "files": listing}))
    return listing


def _gather(source: Callable[[], object]) -> Gathered:
    redactor = Redactor(os.environ)
    try:
        return Gathered(_encode(redactor.data(source())))
    except (Failure, OSError) as error:
        return Gathered(b"", redactor.text(str(error)))


def _encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=1).encode()


def _add(bundle: tarfile.TarFile, name: str, content: bytes) -> None:
    member = tarfile.TarInfo(f"incident/{name}")
    member.size, member.mode, member.mtime = len(content), 0o600, int(time.time())
    bundle.addfile(member, io.BytesIO(content))
