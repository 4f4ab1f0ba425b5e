"""``outrider logs`` and ``audit``."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from frontend.cli.api import Api, Failure, Json, Unreachable, with_api
from frontend.cli.hung_host import check_for_a_hang
from frontend.cli.output import json_option, moment, one_line, show, show_table
from gateway.home import Home

PAGE = 1_000
FOLLOW_SECONDS = 0.5
SECONDS_IN = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}
PASSING = ("unreachable", "outcome_unknown", "timeout", "busy", "unavailable")


def time_ago(context: click.Context, option: click.Parameter, value: str | None) -> int | None:
    if value is None:
        return None
    if not re.fullmatch(r"[0-9]{1,6}[smhd]", value):
        raise click.BadParameter(f"{value!r} is not a duration such as 90s, 30m, 12h or 7d")
    return max(0, int((time.time() - int(value[:-1]) * SECONDS_IN[value[-1]]) * 1_000))


since_option = click.option("--since", metavar="AGE", callback=time_ago, help="Only the last 30m, 12h or 7d, say.")
limit_option = click.option("-n", "--limit", type=click.IntRange(1), default=100, help="How many. Default: 100.")


def _getter(api: Api, host: object) -> Callable[..., Any]:
    """Return ``api.get``, or what stands in for it while the local host cannot answer."""
    try:
        check_for_a_hang(api)
    except Failure:
        if api.url or host:
            raise
        from gateway.monitoring.offline import answer

        click.echo("The host does not answer, so this is read from its home.", err=True)
        return partial(answer, Home.find())
    return api.get


def poll(read: Callable[..., Any], *path: str, **query: object) -> Any:
    """Read after a pause. While the host is away, the answer is None."""
    click.echo(nl=False)  # flushes
    time.sleep(FOLLOW_SECONDS)
    try:
        return read(*path, **query)
    except Failure as failure:
        if not isinstance(failure, Unreachable) and failure.code not in PASSING:
            raise
        return None


def last_entries(read: Callable[..., Json], count: int) -> list[Json]:
    entries: list[Json] = []
    more = True
    while more and len(entries) < count:
        page = read(before=entries[0]["id"] if entries else None, limit=min(PAGE, count - len(entries)))
        entries, more = page["entries"] + entries, page["more"]
    return entries


@click.command()
@click.option("--host", metavar="NAME", help="Default: the one that answers.")
@click.option("-f", "--follow", is_flag=True, help="Go on with new entries, also over a restart.")
@click.option("--level", type=click.Choice(["info", "warning", "error"]), help="Leave out what is less grave.")
@since_option
@limit_option
@json_option
@with_api
def logs(api: Api, follow: bool, limit: int, as_json: bool, **filters: object) -> None:
    """Print a host's log. With --json, an entry to a line."""
    read = partial(_getter(api, filters["host"]), "/logs", **filters)
    entries, last = last_entries(read, limit), 0
    while True:
        for entry in entries:
            line = f"{moment(entry['time'])} {entry['level'].upper()} {entry['logger']}: {one_line(entry['message'])}"
            show(entry, as_json, "\n    ".join([line, *(entry["error"] or "").splitlines()]))
            last = entry["id"]
        if not follow:
            return
        page = poll(read, after=last, limit=PAGE)
        entries = page["entries"] if page else []


@click.command()
@click.option("--who", metavar="NAME", help="A login's name or id, or browser, token, local, agent or stranger.")
@click.option("--action", metavar="TEXT", help="Only actions with this in their name, such as answer.")
@click.option("--session", metavar="SESSION", help="Only what was done to this session.")
@click.option("--host", metavar="NAME", help="Only what was done to this host and its sessions.")
@click.option("--refused", is_flag=True, help="Only what was refused.")
@click.option("--kept-by", metavar="NAME", help="Read what was done through that host's own CLI and page.")
@since_option
@limit_option
@json_option
@with_api
def audit(api: Api, session: str | None, limit: int, as_json: bool, **filters: object) -> None:
    """List who approved, started or changed what."""
    get = _getter(api, filters["kept_by"])
    try:
        session = api.get("/find", session=session)["id"] if session and get == api.get else session
    except Failure as failure:
        if failure.code not in ("not_found", "unreachable"):  # the log outlives a revoked host's sessions
            raise
    entries = last_entries(partial(get, "/audit", session=session, **filters), limit)
    columns = ["time", "kind", "who", "action", "host", "session", "outcome", "details"]
    show_table(entries if as_json else [_worded(entry) for entry in entries], as_json, columns)


def _worded(entry: Json) -> Json:
    details = " ".join(
        f"{name}={value!r}" if " " in value else f"{name}={value}" for name, value in entry["details"].items()
    )
    return {**entry, "time": moment(entry["time"]), "details": details}
