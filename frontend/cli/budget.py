"""``outrider budget``."""

from urllib.parse import urlencode

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.output import json_option, moment, show, show_table
from frontend.cli.sessions import folder_on_host
from frontend.cli.usage import time_zone

SUFFIXES = {"k": 10**3, "m": 10**6, "b": 10**9}

scope_argument = click.argument("scope", type=click.Choice(["session", "project", "day"]))
target_argument = click.argument("target", metavar="[SESSION|DIR]", default="")


def _count(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    factor = SUFFIXES.get(text[-1:].lower())
    try:
        return round(float(text[:-1]) * factor) if factor else int(text)
    except (ValueError, OverflowError):
        raise click.BadParameter("Write a number such as 250000, 500k or 2.5m.") from None


@click.group(invoke_without_command=True)
@json_option
@with_api
def budget(api: Api, as_json: bool) -> None:
    """Limit the tokens or money of a session, a project or a day. Alone, this lists the budgets."""
    if not click.get_current_context().invoked_subcommand:
        _show(api.get("/budgets"), as_json)


@budget.command()
@click.argument("session", required=False)
@json_option
@with_api
def ls(api: Api, session: str | None, as_json: bool) -> None:
    """List the budgets, or those that cover SESSION."""
    _show(api.get(f"{api.session_path(session) if session else ''}/budgets"), as_json)


@budget.command("set")
@scope_argument
@target_argument
@click.option("--tokens", metavar="N", callback=_count, help="Such as 500k or 2.5m. Cached tokens count too.")
@click.option("--usd", type=click.FloatRange(0, 1e9, min_open=True), metavar="AMOUNT", help="In US dollars.")
@click.option("--warn", "warn_percent", type=click.IntRange(1, 100), default=80, metavar="PERCENT", help="Default: 80.")
@click.option("--daily", is_flag=True, help="Begin anew at each midnight. Implied for day.")
@click.option("--zone", metavar="NAME", help="The time zone of that midnight. Default: this machine's.")
@json_option
@with_api
def set_(api: Api, scope: str, target: str, daily: bool, zone: str | None, as_json: bool, **limits: object) -> None:
    """Add or replace a budget. With no SESSION it is every session's default, and with no DIR this folder's."""
    daily = daily or scope == "day"
    if limits["tokens"] is None and limits["usd"] is None:
        raise click.UsageError("Give --tokens, --usd or both.")
    if zone and not daily:
        raise click.UsageError("--zone needs --daily.")
    balance = api.put("/budgets", **_subject(scope, target), **limits, zone=time_zone(zone).key if daily else None)
    if as_json:
        return show(balance, True, "")
    return _show([balance], False)


@budget.command()
@scope_argument
@target_argument
@with_api
def remove(api: Api, scope: str, target: str) -> None:
    """Remove a budget. What it held goes on."""
    api.request("DELETE", f"/budgets?{urlencode(_subject(scope, target))}")


def _subject(scope: str, target: str) -> dict[str, str]:
    return {"scope": scope, "target": folder_on_host(target or ".") if scope == "project" else target}


def _show(balances: list[Json], as_json: bool) -> None:
    rows = balances if as_json else [_row(balance) for balance in balances]
    show_table(rows, as_json, ["scope", "target", "tokens", "usd", "used", "state", "renews"])
    if not as_json and any(row["usd"].startswith(">") for row in rows):
        show(None, False, "> marks a cost that lacks tokens with no price. `outrider usage` names their models.")


def _row(balance: Json) -> Json:
    limits, spent = balance["budget"], balance["spent"]
    row = {"scope": limits["scope"], "target": limits["target"] or ("each" if limits["scope"] == "session" else "all")}
    for unit, form in (("tokens", ","), ("usd", ",.2f")):
        lower_bound = ">" if unit == "usd" and spent and spent["unpriced"] else ""
        used = f"{lower_bound}{spent[unit]:{form}} of " if spent else ""
        row[unit] = f"{used}{limits[unit]:{form}}" if limits[unit] else ""
    return row | {
        "used": f"{int(balance['share'] * 100)}%" if spent else "",
        "state": balance["level"] if spent else "",
        "renews": moment(balance["renews_at"]) if balance["renews_at"] else "",
    }
