"""``outrider quota``."""

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.output import json_option, moment, show, show_table
from wrappers.ages import ago

COLUMNS = ["harness", "account", "host", "window", "used", "resets", "runs out", "read", "state"]
TROUBLES = {
    "quota_spent": "quota spent",
    "credit_spent": "no credit",
    "rate_limited": "rate limited",
    "overloaded": "provider overloaded",
    "unauthorized": "login refused",
    "not_logged_in": "not logged in",
}


@click.command()
@click.argument("verb", type=click.Choice(["ls", "try", "cancel"]), default="ls")
@click.argument("session", required=False)
@click.option("--host", metavar="NAME", help="List what this host knows.")
@json_option
@with_api
def quota(api: Api, verb: str, session: str | None, host: str | None, as_json: bool) -> None:
    """List what is left of each account, or end a session's wait for its quota.

    \b
    try SESSION      continue its turn now
    cancel SESSION   leave its turn failed, and its queue paused
    """
    if (verb == "ls") == bool(session):
        raise click.UsageError(f"{verb} takes {'no more arguments' if session else 'SESSION'}.")
    if session:
        return show(api.post(f"{api.session_path(session)}/quota-wait/{verb}"), as_json, "")
    accounts = api.get("/quota", host=host)
    if as_json or not accounts:
        return show(accounts, as_json, "No agent has told of its quota yet.")
    return show_table([_row(each, window) for each in accounts for window in each["windows"] or [{}]], False, COLUMNS)


def _row(account: Json, window: Json) -> Json:
    used, resets_at, runs_out_at = (window.get(key) for key in ("used", "resets_at", "runs_out_at"))
    return {
        **account,
        "host": account["host"] or "all",
        "window": window.get("name", "-"),
        "used": "unknown" if used is None else f"{used:.0%}",
        "resets": "has reset" if window.get("has_reset") else moment(resets_at) if resets_at else "unknown",
        "runs out": f"about {moment(runs_out_at)[:-3]}" if runs_out_at else "-",
        "read": ago(window.get("read_at") or account["read_at"]),
        "state": _state(account),
    }


def _state(account: Json) -> str:
    if not (trouble := account["trouble"]):
        return "-"
    words = TROUBLES[trouble["cause"]]
    return f"{words} until {moment(trouble['until'])}" if trouble["until"] else f"{words} {ago(trouble['at'])}"
