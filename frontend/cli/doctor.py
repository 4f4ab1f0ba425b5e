"""``outrider doctor`` and ``ready``. They call nothing but the host."""

from collections.abc import Iterator

import click

from frontend.cli.api import Api, Failure, Json, Unreachable, with_api
from frontend.cli.hung_host import check_for_a_hang
from frontend.cli.output import json_option, show_table
from frontend.cli.serve import PAGE
from frontend.cli.session_list import Examined, list_sessions
from frontend.cli.sessions import describe_flaw
from gateway.home import Home

COLUMNS = ("check", "status", "detail")


@click.command()
@click.option("--host", metavar="NAME", help="Default: the one that answers.")
@click.option("--status", is_flag=True, help="Also run the agents' own status commands that open no connection.")
@json_option
@with_api
def doctor(api: Api, host: str | None, status: bool, as_json: bool) -> None:
    """Check the set-up. Fails if something keeps Outrider from working."""
    elsewhere = api.url or host
    try:
        check_for_a_hang(api)
        findings = api.post("/doctor/status", host=host) if status else api.get("/doctor", host=host)
        name = host or api.get("/hosts")[0]["name"]
        findings += [*_session_findings(api, name), *_store_findings(api, name)]
    except Failure as failure:
        absent = isinstance(failure, Unreachable) and not failure.code
        findings = [_finding("host", "note" if absent and not elsewhere else "problem", failure.message)]
        if not elsewhere:
            from gateway.monitoring.offline import examine

            findings += examine(Home.find(), status, running=not absent)
    if not elsewhere:
        built = (PAGE / "index.html").is_file()
        findings.append(_finding("page", *(("ok", "built") if built else ("problem", "not built: run `make page`"))))
    show_table(findings, as_json, COLUMNS)
    if problems := [finding["check"] for finding in findings if finding["status"] == "problem"]:
        raise Failure(f"There is a problem with: {', '.join(problems)}.")


@click.command()
@with_api
def ready(api: Api) -> None:
    """Fail, and say why, unless the host takes new work. For a container's probe."""
    api.get("/ready")


def _finding(*cells: str) -> Json:
    return dict(zip(COLUMNS, cells, strict=True))


def _store_findings(api: Api, host: str) -> Iterator[Json]:
    """It starts no survey, since that can start an agent."""
    page = api.get("/conversations", host=host, limit=1, survey="false")
    yield from (_finding("store", "note", describe_flaw(flaw)) for flaw in page["flaws"])


def _session_findings(api: Api, host: str) -> Iterator[Json]:
    for session in (each for each in list_sessions(api, Examined) if each["host"] == host):
        for fault in session["agent"]["faults"] if session["pid"] else ():
            yield _finding(
                fault["kind"], "note", f"{fault['name']} failed in {session['id']}. {fault['reason']}".strip()
            )
        if counts := session["unknown_records"]:
            listed = ", ".join(f"{n} × {name}" for name, n in counts.items())
            yield _finding("records", "note", f"unknown in {session['id']}: {listed}")
