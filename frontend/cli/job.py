"""``outrider job``."""

import os
import re
import shlex
import sys
import time
from datetime import datetime
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, moment, no_answer, plain, show, show_table
from frontend.cli.run import settings_option
from frontend.cli.sessions import folder_on_host, post_once, read_text
from frontend.cli.usage import time_zone

SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3_600, "d": 86_400}
FOLLOW_SECONDS = 0.25
ACTIONS = {
    "run": "Run a job now, whatever its schedule.",
    "pause": "Hold back a job's due times. A run under way goes on.",
    "resume": "Let a paused or parked job go on.",
    "stop": "End the run that is under way. The schedule goes on.",
}

host_option = click.option("--host", metavar="NAME", help="Only this host.")
job_argument = click.argument("reference", metavar="JOB")


def _seconds(text: str) -> int | None:
    found = re.fullmatch(r"(\d{1,9})([smhd]?)", text)
    return int(found[1]) * SECONDS_IN[found[2]] if found else None


def _duration(context: click.Context, option: click.Parameter, text: str) -> int:
    if (seconds := _seconds(text)) is None:
        raise click.BadParameter("Write a duration such as 90s, 15m, 2h or 1d.")
    return seconds


@click.group(invoke_without_command=True)
@host_option
@json_option
@with_api
def job(api: Api, host: str | None, as_json: bool) -> None:
    """Run background commands and scheduled prompts. Alone, this lists the jobs.

    JOB is an id, a unique prefix of one, or a name.
    """
    context = click.get_current_context()
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"host": host, "as_json": as_json}}
    else:
        _list(api, host, as_json)


@job.command()
@host_option
@json_option
@with_api
def ls(api: Api, host: str | None, as_json: bool) -> None:
    """List the jobs of every host."""
    _list(api, host, as_json)


@job.command()
@click.argument("words", metavar="[COMMAND...]", nargs=-1)
@click.option("--prompt", metavar="TEXT", help="Prompt an agent, and run no command. - reads standard input.")
@click.option("--session", metavar="SESSION", help="The session to prompt.")
@click.option("--harness", help="Start a new session of this agent for each prompt.")
@click.option("--model", metavar="M", help="Of those sessions.")
@settings_option
@click.option("--cron", metavar="EXPR", help="Five fields, such as '30 9 * * mon-fri', or @hourly, @daily, ...")
@click.option("--at", metavar="TIME", help="Once: at a time such as 2027-03-01T09:00, or after a wait such as 20m.")
@click.option("--zone", metavar="NAME", help="The time zone of --cron and --at. Default: this machine's.")
@click.option("--jitter", metavar="DURATION", default="0", callback=_duration, help="Be later by up to this much.")
@click.option("--timeout", metavar="DURATION", default="1h", callback=_duration, help="Of each run. Default: 1h.")
@click.option("--cwd", metavar="DIR", help="The folder to work in. Default: this one.")
@click.option("--name", help="Default: the start of the command or prompt.")
@click.option("--host", metavar="NAME", help="The host that owns and runs it.")
@json_option
@with_api
def add(
    api: Api,
    words: tuple[str, ...],
    prompt: str | None,
    cron: str | None,
    at: str | None,
    zone: str | None,
    jitter: int,
    cwd: str | None,
    host: str | None,
    as_json: bool,
    **plan: object,
) -> None:
    """Add a job, and print its id. Without --cron or --at it runs once, now.

    One word of COMMAND is a line for sh. Several, after --, are a program and its arguments.
    """
    if bool(words) == (prompt is not None):
        raise click.UsageError("Give either a COMMAND or --prompt.")
    clock = time_zone(zone if zone or cron or at else "UTC")
    plan |= {
        "command": (words[0] if len(words) == 1 else shlex.join(words)) if words else None,
        "prompt": prompt and read_text(prompt),
        "cwd": None if plan["session"] and not cwd else folder_on_host(cwd or "."),
        "schedule": {"cron": cron, "zone": clock.key, "jitter": jitter, "at": _time(at, clock) if at else None},
    }
    added = post_once(api, "/jobs", id=os.urandom(4).hex(), host=host, plan=plan)
    show(added, as_json, added["id"])
    if added["next_at"] and not as_json:
        click.echo(f"It is due at {moment(added['next_at'])}.", err=True)


@job.command("show")
@job_argument
@host_option
@json_option
@with_api
def show_job(api: Api, reference: str, host: str | None, as_json: bool) -> None:
    """Show a job and its last runs."""
    found = api.get(_path(reference), host=host)
    plan = {key: value for key, value in found["plan"].items() if key not in ("schedule", "name")}
    facts = _row(found) | plan | {"timeout": f"{plan['timeout']} s", "owner": found["owner"]}
    show(found, as_json, "\n".join(f"{key:9} {value}" for key, value in facts.items() if value))
    if found["runs"] and not as_json:
        click.echo()
        show_table(list(map(_run_row, found["runs"])), False, ["run", "started", "took", "outcome", "session", "note"])


@job.command()
@job_argument
@click.option("--run", "number", type=click.IntRange(1), metavar="N", help="Default: the latest.")
@click.option("--follow", "-f", is_flag=True, help="Go on until the run ends, and exit with 1 unless it succeeded.")
@host_option
@json_option
@with_api
def logs(api: Api, reference: str, number: int | None, follow: bool, host: str | None, as_json: bool) -> None:
    """Print a run's output, or the agent's last answer."""
    found, offset = api.get(_path(reference), host=host), 0
    while True:
        log = api.get(f"{_path(found['id'])}/log", host=found["host"], run=number, offset=offset)
        run = log["run"]
        if as_json and (log["text"] or run["outcome"] or not follow):
            show(log, True, "")
        elif log["text"]:
            if log["start"] > offset:
                click.echo(f"[{log['start'] - offset:,} bytes were not kept]", err=True)
            sys.stdout.write(plain(log["text"]))
        sys.stdout.flush()
        if run["outcome"] or not follow:
            break
        number, offset = run["number"], log["end"]
        time.sleep(FOLLOW_SECONDS)
    if follow and run["outcome"] != "succeeded":
        raise Failure(f"The run ended as {run['outcome']}. {run['reason']}".strip())


@job.command()
@job_argument
@host_option
@with_api
def remove(api: Api, reference: str, host: str | None) -> None:
    """Stop a job, and remove it with its history and logs."""
    api.request("DELETE", _path(reference, host))


def _add_action(action: str, summary: str) -> None:
    @job.command(action, help=summary)
    @job_argument
    @host_option
    @json_option
    @with_api
    def act(api: Api, reference: str, host: str | None, as_json: bool) -> None:
        changed = api.post(_path(reference, host), action=action)
        show(changed, as_json, changed["state"])


for _action in ACTIONS.items():
    _add_action(*_action)


def _path(reference: str, host: str | None = None) -> str:
    if "/" in reference or not reference:
        raise click.UsageError("Name this job by its id.")
    return f"/jobs/{quote(reference, errors='replace')}" + (f"?{urlencode({'host': host})}" if host else "")


def _time(text: str, clock: ZoneInfo) -> int:
    if not text.isdigit() and (wait := _seconds(text)) is not None:
        return round((time.time() + wait) * 1000)
    try:
        given = datetime.fromisoformat(text)
        return max(0, round(given.replace(tzinfo=given.tzinfo or clock).timestamp() * 1000))
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "Write a time such as 2027-03-01T09:00, or a wait such as 20m.", param_hint="--at"
        ) from None


def _list(api: Api, host: str | None, as_json: bool) -> None:
    listed = api.get("/jobs", host=host)
    rows = listed["jobs"] if as_json else list(map(_row, listed["jobs"]))
    show_table(rows, as_json, ["id", "host", "state", "schedule", "next", "last", "name"])
    for silent in listed["silent"]:
        click.echo(no_answer(silent["host"], silent["reason"]), err=True)


def _row(found: Json) -> Json:
    schedule = found["plan"]["schedule"]
    return {key: found[key] for key in ("id", "name", "host", "state")} | {
        "schedule": f"{schedule['cron']} ({schedule['zone']})" if schedule["cron"] else "once",
        "next": found["next_at"] and moment(found["next_at"]),
        "last": found["runs"][0]["outcome"] if found["runs"] else None,
    }


def _run_row(run: Json) -> Json:
    notes = (run["reason"], run["cause"] == "catch_up" and "A catch-up.", run["overran"] and "It overran a due time.")
    return {
        "run": run["number"],
        "started": moment(run["started"]),
        "took": run["ended"] and f"{(run['ended'] - run['started']) / 1000:,.1f} s",
        "outcome": run["outcome"] or "running",
        "session": run["session"],
        "note": " ".join(filter(None, notes)),
    }
