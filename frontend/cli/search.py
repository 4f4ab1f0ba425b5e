"""``outrider search``."""

import os
import time
from contextlib import suppress
from datetime import datetime

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.logs import time_ago
from frontend.cli.output import as_json_text, json_option, moment, no_answer, one_line

PAGE = 200
POLL_SECONDS = 0.5
KINDS = ["title", "user", "assistant", "reasoning", "tool", "plan", "request", "message", "compaction", "subagent"]


def _time(context: click.Context, option: click.Parameter, value: str | None) -> int | None:
    with suppress(ValueError, OverflowError):
        return max(0, round(datetime.fromisoformat(value or "").timestamp() * 1000))
    return time_ago(context, option, value)


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("text")
@click.option("--host", metavar="NAME", help="Default: all hosts.")
@click.option("--harness", metavar="ID", help="Only this agent's conversations.")
@click.option("--folder", "--cwd", metavar="DIR", help="Only conversations in or below this folder.")
@click.option("--kind", type=click.Choice(KINDS), help="Only titles, or items of this kind.")
@click.option("--session", metavar="SESSION", help="Only this conversation.")
@click.option("--since", metavar="WHEN", callback=_time, help="An age such as 7d, or a date such as 2026-03-01.")
@click.option("--until", metavar="WHEN", callback=_time, help="Only what is older than this.")
@click.option("--limit", type=click.IntRange(1), default=20, help="How many hits. Default: 20.")
@click.option("--wait", is_flag=True, help="First wait until the indexes are complete.")
@json_option
@with_api
def search(api: Api, text: str, folder: str | None, limit: int, wait: bool, as_json: bool, **filters: object) -> None:
    """Search all hosts' conversations for items that hold every word of TEXT, the newest first."""
    if not text.strip():
        raise click.BadParameter("there is nothing to search for", param_hint="TEXT")
    filters["folder"] = folder and (folder if folder.startswith("~") else os.path.abspath(folder))
    if wait:
        _wait_for_indexes(api, filters)
    hits: list[Json] = []
    remarks: dict[str, str] = {}
    cursor = None
    while True:
        page = api.get("/search", text=text, cursor=cursor, limit=min(PAGE, limit - len(hits)), **filters)
        hits += page["hits"]
        remarks |= _remarks(page)
        if not (cursor := page["next"]) or len(hits) == limit:
            break
    if as_json:
        click.echo(as_json_text(hits))
    else:
        click.echo("\n".join(map(_describe, hits)), nl=False)
        if cursor or not hits:
            click.echo("There may be more: raise --limit." if hits else "Nothing was found.", err=True)
    for remark in remarks.values():
        click.echo(one_line(remark), err=True)


def _wait_for_indexes(api: Api, filters: dict[str, object]) -> None:
    while any(not each["problem"] for each in api.get("/search", text="", **filters)["indexing"]):
        time.sleep(POLL_SECONDS)


def _remarks(page: Json) -> dict[str, str]:
    return {
        **{each["host"]: _lack(each) for each in page["indexing"]},
        **{each["host"]: no_answer(each["host"], each["reason"]) for each in page["no_answer"]},
    }


def _lack(index: Json) -> str:
    count = " ({done:,} of {total:,} conversations)".format_map(index) if index["done"] < index["total"] else ""
    return f"The index of {index['host']} is incomplete{count}. {index['problem'] or 'It is being updated.'}"


def _describe(hit: Json) -> str:
    place = hit["kind"] if hit["item"] is None else f"{hit['kind']} {hit['item']}"
    heading = "  ".join([hit["session"], moment(hit["time"]), hit["host"], hit["harness"], place, hit["title"]])
    line, done = "", 0
    for start, end in hit["marks"]:
        marked = click.style(one_line(hit["snippet"][start:end]), fg="red", bold=True)
        line, done = line + one_line(hit["snippet"][done:start]) + marked, end
    return f"{click.style(one_line(heading), dim=True)}\n    {line}{one_line(hit['snippet'][done:])}\n"
