"""``outrider guard``."""

from urllib.parse import quote, urlencode

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.output import json_option, moment, show, show_table

FIGURES = ["memory_mb", "cpu_percent", "processes", "open_files", "spool_mb"]

host_option = click.option("--host", metavar="NAME", help="Default: the one that answers.")


@click.group(invoke_without_command=True)
@host_option
@json_option
@with_api
def guard(api: Api, host: str | None, as_json: bool) -> None:
    """Show what each session, job and helper, and Outrider itself use."""
    if click.get_current_context().invoked_subcommand:
        return None
    readings = api.get("/guard", host=host)
    if as_json:
        return show(readings, True, "")
    machine = "{memory_free_mb:,} of {memory_mb:,} MB of memory free, {cpu_percent:.0f}% CPU on {cpus} cores, "
    machine += "{disk_free_mb:,} MB of disk free"
    show(None, False, f"{readings['host']}: {machine.format(**readings['machine'])}")
    rows = [{"kind": "host", "name": "outrider", "state": "running", **readings["outrider"]}]
    for each in sorted(readings["sessions"], key=lambda each: -each["usage"]["memory_mb"]):
        state = "suspended" if each["suspended"] else "running"
        rows.append({"kind": "session", "name": each["session"], "state": state, **each["usage"]})
    rows += [{"kind": "job", "name": job, "state": "running", **usage} for job, usage in readings["jobs"].items()]
    rows += [{"kind": "helper", **each, **each["usage"]} for each in readings["helpers"]]
    show_table(rows, False, ["kind", "name", "state", *FIGURES])
    return show(None, False, "\n".join(_why(each) for each in readings["helpers"] if each["reason"]))


def _why(helper: Json) -> str:
    restart = f" It restarts at {moment(helper['restarts_at'])}." if helper["restarts_at"] else ""
    return f"{helper['name']}: {helper['reason']}{restart}"


@guard.command()
@click.argument("session")
@click.argument("changes", metavar="[LIMIT=VALUE]...", nargs=-1)
@json_option
@with_api
def limits(api: Api, session: str, changes: tuple[str, ...], as_json: bool) -> None:
    """Show or override a session's limits, as in memory_mb=8000. 0 is no limit, and `default` is the host's."""
    path = f"{api.session_path(session)}/guard"
    found = api.get(path)
    if changes:
        overrides = dict(_parse(change, found["defaults"]) for change in changes)
        found = api.put(path, **found["overrides"] | overrides)
    if as_json:
        return show(found, True, "")
    rows = [
        {"limit": name, "value": value, "from": "host" if found["overrides"][name] is None else "session"}
        for name, value in found["effective"].items()
    ]
    return show_table(rows, False, ["limit", "value", "from"])


def _parse(change: str, known: Json) -> tuple[str, int | None]:
    name, _, value = change.partition("=")
    if name not in known:
        raise click.UsageError(f"There is no limit {name!r}. There are: {', '.join(known)}.")
    if value != "default" and not value.isdecimal():
        raise click.UsageError(f"{name} takes a whole number, or `default`.")
    return name, None if value == "default" else int(value)


@guard.command()
@click.argument("session", required=False)
@click.option("--helper", metavar="NAME", help="Start this helper again, and not a session.")
@host_option
@json_option
@with_api
def unpark(api: Api, session: str | None, helper: str | None, host: str | None, as_json: bool) -> None:
    """Let a parked session take prompts again, or start a parked helper."""
    if session and not helper and not host:
        path = f"{api.session_path(session)}/unpark"
    elif helper and not session:
        path = f"/helpers/{quote(helper, safe='')}/unpark?{urlencode({'host': host} if host else {})}"
    else:
        raise click.UsageError("Give either SESSION, or --helper with its --host.")
    show(api.post(path), as_json, "")
