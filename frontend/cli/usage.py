"""``outrider usage``."""

import csv
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.logs import time_ago
from frontend.cli.output import as_json_text, json_option, no_answer, one_line, show_table

PAGE = 5_000
POLL_SECONDS = 0.5
NAMES = ["host", "harness", "session", "project", "account", "model", "effort"]
PERIODS = ["day", "week", "month"]
COUNTS = ["input", "cache_read", "cache_write", "output", "reasoning"]
COSTS = ["reported_usd", "estimated_usd", "unpriced"]
NOTIONAL = "Costs are in US dollars. Under a subscription they are notional: what an API key would have been charged."

_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@])""")


@click.command()
@click.argument("further", nargs=-1, metavar="")
@click.option("--by", multiple=True, metavar="COLUMN...", help=f"Of {', '.join(NAMES + PERIODS)}.")
@click.option("--since", metavar="WHEN", help="An age such as 7d, or a date such as 2026-03-01.")
@click.option("--until", metavar="WHEN", help="Only what is older than this.")
@click.option("--zone", metavar="NAME", help="The time zone of dates, such as Asia/Tokyo. Default: this machine's.")
@click.option("--host", metavar="NAME", help="Default: all hosts.")
@click.option("--harness", metavar="ID", help="Only this agent.")
@click.option("--session", metavar="SESSION", help="Only this session or stored conversation.")
@click.option("--project", metavar="DIR", help="Only work in or below this folder.")
@click.option("--account", metavar="NAME", help="Only this account. Empty for unknown.")
@click.option("--model", metavar="NAME", help="Only this model.")
@click.option("--effort", metavar="NAME", help="Only this effort.")
@click.option("--rows", is_flag=True, help="List each charge, the oldest first.")
@click.option("--wait", is_flag=True, help="First wait until the agents' stores have been read.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@with_api
def usage(
    api: Api,
    further: tuple[str, ...],
    by: tuple[str, ...],
    zone: str | None,
    rows: bool,
    wait: bool,
    as_json: bool,
    as_csv: bool,
    **given: str | None,
) -> None:
    """Sum the tokens and costs of all hosts, by harness and model unless --by names other columns."""
    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    if further and not by:
        raise click.UsageError(f"To group by {further[0]}, write --by {further[0]}.")
    if rows and by:
        raise click.UsageError("--rows lists single charges, so it takes no --by.")
    columns, clock = _columns(by + further), time_zone(zone)
    filters: dict[str, object] = given | {name: _moment(name, given[name], clock) for name in ("since", "until")}
    if given["project"]:
        filters["project"] = os.path.realpath(os.path.expanduser(given["project"]))
    while wait and _is_reading(api, given["host"]):
        time.sleep(POLL_SECONDS)
    remarks: dict[str, str] = {}
    if rows:
        _print_rows(_all_rows(api, filters, remarks), clock, as_json, as_csv)
    else:
        report = api.get("/usage", by=",".join(columns), zone=clock.key, wait="true", **filters)
        remarks = _remarks(report)
        _print_groups(report, columns, as_json, as_csv)
    for remark in remarks.values():
        click.echo(one_line(remark), err=True)


def _columns(listed: tuple[str, ...]) -> list[str]:
    columns = list(dict.fromkeys(" ".join(listed).replace(",", " ").split())) or ["harness", "model"]
    if unknown := [column for column in columns if column not in NAMES + PERIODS]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(NAMES + PERIODS)}", param_hint="--by")
    return columns


def time_zone(name: str | None) -> ZoneInfo:
    import tzlocal

    try:
        return ZoneInfo(name or tzlocal.get_localzone_name() or "UTC")
    except (KeyError, ValueError, OSError):
        unknown = f"There is no time zone {name!r}" if name else "This machine's time zone has no name"
        raise click.UsageError(f"{unknown}. Give one such as --zone Europe/Paris.") from None


def _moment(option: str, text: str | None, clock: ZoneInfo) -> int | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text or "")
        return max(0, round(moment.replace(tzinfo=moment.tzinfo or clock).timestamp() * 1000))
    try:
        return time_ago(click.get_current_context(), click.Option([f"--{option}"]), text)
    except click.BadParameter:
        problem = f"{text!r} is neither an age such as 7d nor a date such as 2026-03-01"
        raise click.BadParameter(problem, param_hint=f"--{option}") from None


def _is_reading(api: Api, host: str | None) -> bool:
    report = api.get("/usage", host=host, until=0, wait="true")
    return any(not each["problem"] for each in report["ingesting"])


def _all_rows(api: Api, filters: dict[str, object], remarks: dict[str, str]) -> Iterator[Json]:
    cursor = None
    while True:
        page = api.get("/usage/rows", cursor=cursor, limit=PAGE, wait=None if cursor else "true", **filters)
        remarks |= _remarks(page)
        yield from page["rows"]
        if not (cursor := page["next"]):
            return


def _remarks(reply: Json) -> dict[str, str]:
    def lack(each: Json) -> str:
        count = " ({done:,} of {total:,} conversations)".format_map(each) if each["done"] < each["total"] else ""
        return f"{each['host']} has not read all of its agents' stores{count}. {each['problem'] or 'It is at work.'}"

    return {
        **{each["host"]: lack(each) for each in reply["ingesting"]},
        **{each["host"]: no_answer(each["host"], each["reason"]) for each in reply["no_answer"]},
    }


def _print_groups(report: Json, columns: list[str], as_json: bool, as_csv: bool) -> None:
    titled = "session" in columns
    groups = [
        dict(zip(columns, group["key"], strict=True)) | ({"title": group["title"]} if titled else {}) | group["sums"]
        for group in report["groups"]
    ]
    figures, title = ["charges", *COUNTS, "tokens", *COSTS], ["title"] * titled
    if as_csv:
        _print_csv(groups, [*columns, *title, *figures])
    elif as_json:
        click.echo(as_json_text(groups))
    elif groups:
        total = dict.fromkeys([*columns, *title], "") | {columns[0]: "total"} | report["total"]
        _print_table([*groups, total], [*columns, *figures, *title])
    else:
        click.echo("Nothing was charged.", err=True)


def _print_rows(rows: Iterator[Json], clock: ZoneInfo, as_json: bool, as_csv: bool) -> None:
    dated = (row | {"time": datetime.fromtimestamp(row["time"] // 1000, clock).isoformat()} for row in rows)
    if as_csv:
        _print_csv(dated, ["time", *NAMES, "request", "sub_agent", *COUNTS, *COSTS])
    elif as_json:
        sys.stdout.write("[")
        sys.stdout.writelines(", " * bool(index) + as_json_text(row) for index, row in enumerate(rows))
        sys.stdout.write("]\n")
    else:
        _print_table(dated, ["time", "session", "account", "model", *COUNTS, *COSTS])


def _print_table(rows: Iterable[Json], columns: Sequence[str]) -> None:
    def cell(column: str, value: object) -> object:
        if value is None:
            return "unknown" if column in NAMES else "-"
        if isinstance(value, str):
            return value[:60] if column == "title" else value
        return f"{value:,.4f}" if column.endswith("_usd") else f"{value:,}"

    cells = [{column: cell(column, row[column]) for column in columns} for row in rows]
    show_table(cells, False, columns, right={"charges", "tokens", *COUNTS, *COSTS})
    click.echo(NOTIONAL, err=True)


def _print_csv(rows: Iterable[Json], columns: Sequence[str]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(columns)
    writer.writerows([_csv_cell(row[column]) for column in columns] for row in rows)


def _csv_cell(value: object) -> object:
    """A spreadsheet takes text after an apostrophe for text. Some split at semicolons, whatever the quotes say."""
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", one_line(value))
    return f"{value:.9f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
