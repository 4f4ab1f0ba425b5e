"""``outrider top``."""

import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from frontend.cli.actor_rows import COLUMNS, all_actors, row, silences, troubles
from frontend.cli.actors import host_option, read_tree, show_tree
from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, one_line, show

if TYPE_CHECKING:
    from rich.console import RenderableType

MAX_ALARMS = 5
WIDE = 130
"""Columns. A narrower terminal goes without the figures that say least."""


@click.command()
@host_option
@click.option("--interval", type=click.FloatRange(0.1, 3600), default=1.0, metavar="S", help="Seconds between looks.")
@json_option
@with_api
def top(api: Api, host: str | None, interval: float, as_json: bool) -> None:
    """Watch the fleet's actors, the troubled and the busiest first. Without a terminal, print them once."""
    hosts = read_tree(api, host)
    if as_json:
        return show(hosts, True, "")
    if not sys.stdout.isatty():
        return show_tree(hosts)
    from rich.live import Live
    from rich.text import Text

    with suppress(KeyboardInterrupt), Live(screen=True, auto_refresh=False) as live:
        live.update(_screen(hosts, *live.console.size), refresh=True)
        while True:
            time.sleep(interval)
            try:
                live.update(_screen(read_tree(api, host), *live.console.size), refresh=True)
            except Failure as failure:  # the host may be restarting
                live.update(Text(failure.message, "red"), refresh=True)
    return None


def _screen(hosts: list[Json], width: int, height: int) -> "RenderableType":
    from rich.console import Group
    from rich.table import Column, Table
    from rich.text import Text

    actors = sorted(all_actors(hosts), key=_urgency)
    dead, unknown = (
        sum(each["count"] for host in hosts for each in host[name]) for name in ("dead_letters", "unknown_records")
    )
    totals = f"hosts {len(hosts)}  actors {len(actors)}  dead letters {dead}  unknown records {unknown}  Ctrl-C quits"
    alarms = [Text(line, "bold red") for line in [*silences(hosts), *troubles(hosts)][:MAX_ALARMS]]
    columns = [name for name in COLUMNS if width >= WIDE or name not in ("kind", "handled", "p50", "restarts")]
    table = Table(*(Column(name.upper(), overflow="fold") for name in columns), box=None, padding=(0, 1, 0, 0))
    for actor in actors[:height]:
        figures = row(actor)
        cells = (Text("" if figures[name] is None else one_line(str(figures[name]))) for name in columns)
        table.add_row(*cells, style="bold red" if actor["trouble"] else None)
    return Group(Text(totals), *alarms, Text(), table)


def _urgency(actor: Json) -> tuple[bool, int, float, str]:
    return not actor["trouble"], -actor["mailbox"], -actor["rate"], actor["address"]
