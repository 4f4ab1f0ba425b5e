"""``outrider doctor``. It starts no agent and calls nothing but the host."""

import os
import shutil
from collections.abc import Iterator

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, show_table
from frontend.cli.serve import PAGE
from gateway.config import Config, load_config
from gateway.home import Home, StartupError

LITTLE_SPACE = 1024**3

Finding = tuple[str, str, str]
"""What was checked; ``ok``, ``note`` or ``problem``; and the details."""


@click.command()
@json_option
@with_api
def doctor(api: Api, as_json: bool) -> None:
    """Check the set-up. Fails if something keeps Outrider from working."""
    findings = [] if api.url else list(_local_findings(Home.find()))
    findings += _host_findings(api)
    rows = [dict(zip(("check", "status", "detail"), finding, strict=True)) for finding in findings]
    show_table(rows, as_json, ["check", "status", "detail"])
    if problems := [check for check, status, _ in findings if status == "problem"]:
        raise Failure(f"There is a problem with: {', '.join(problems)}.")


def _local_findings(home: Home) -> Iterator[Finding]:
    existing = next(folder for folder in (home.path, *home.path.parents) if folder.exists())
    usable = existing.is_dir() and os.access(existing, os.W_OK)
    yield "home", "ok" if usable else "problem", str(home.path) + ("" if usable else " cannot be written")
    free = shutil.disk_usage(existing).free
    yield "disk", "ok" if free > LITTLE_SPACE else "note", f"{free / 1024**3:.1f} GiB free"
    try:
        load_config(home.config)
        yield "config", "ok", str(home.config) if home.config.exists() else "none, so the defaults apply"
    except StartupError as error:
        yield "config", "problem", str(error)
    yield (
        ("page", "ok", "built")
        if (PAGE / "index.html").is_file()
        else ("page", "problem", "not built: run `make page`")
    )


def _host_findings(api: Api) -> Iterator[Finding]:
    try:
        harnesses = api.get("/harnesses")
    except Failure as failure:
        yield "host", "problem" if api.url or failure.code else "note", failure.message
        harnesses = [] if api.url else _harnesses_here()
    else:
        yield "host", "ok", f"running, version {api.get('/health')['version']}"
        for session in api.get("/sessions"):
            for fault in session["agent"]["faults"] if session["pid"] else ():
                yield fault["kind"], "note", f"{fault['name']} failed in {session['id']}. {fault['reason']}".strip()
            if counts := session["unknown_records"]:
                yield (
                    "records",
                    "note",
                    f"unknown in {session['id']}: {', '.join(f'{n} × {name}' for name, n in counts.items())}",
                )
    for harness in harnesses:
        tested = f" (tested with {harness['tested_version']})" if harness["tested_version"] else ""
        if harness["path"]:
            yield harness["id"], "ok", harness["path"] + tested
        else:
            yield harness["id"], "note", f"not installed. {harness['install_hint']}".strip()


def _harnesses_here() -> list[Json]:
    from msgspec import to_builtins

    from gateway.host import survey_harnesses

    try:
        config = load_config(Home.find().config)
    except StartupError:  # reported above
        config = Config()
    return list(to_builtins(survey_harnesses(config)))
