"""Shows a running turn: the answer on standard output as it streams, and all else on standard error."""

import sys
from collections.abc import Iterable

import click

from frontend.cli.api import Json
from frontend.cli.describe import SUB_AGENT, compaction, describe, remark, run_state, tool_call
from frontend.cli.output import one_line, plain

OUTPUT_LINES, LINE_WIDTH = 6, 200
COLOUR_OF_LEVEL = {"error": "red", "warning": "yellow"}


class Terminal:
    """A terminal cannot take text back. So it counts what it has printed of each item, and prints only the rest."""

    def __init__(self) -> None:
        self._streaming: dict[int, Json] = {}
        self._received: dict[int, int] = {}
        self._printed: dict[int, int] = {}
        self._announced: set[int] = set()
        self._runs: dict[int, str] = {}  # the state last shown of each
        self._done: set[int] = set()
        self._mid_line: bool | None = None  # whether the unfinished line is on standard error; None if there is none

    def take(self, operations: Iterable[Json]) -> None:
        for operation in operations:
            if operation["op"] == "put" and operation["item"]["id"] not in self._done:
                self._put(operation["item"])
            elif operation["op"] == "append" and operation["id"] in self._streaming:
                self._stream(self._streaming[operation["id"]], operation["text"])
            elif operation["op"] == "remove" and operation["id"] in self._printed:
                self.aside("The agent took back some of its words above.", "yellow")
        sys.stdout.flush()

    def aside(self, text: str, colour: str | None = None) -> None:
        self.end_line()
        click.secho(plain(text), fg=colour, dim=colour is None, err=True)

    def end_line(self) -> None:
        if self._mid_line is not None:
            click.echo(err=self._mid_line)
            self._mid_line = None

    def _put(self, item: Json) -> None:
        kind, is_open = item["kind"], item.get("status") == "open"
        if not is_open and kind not in ("user", "run"):
            self._done.add(item["id"])
        if kind in ("assistant", "reasoning"):
            self._streaming[item["id"]], self._received[item["id"]] = item, 0
            self._stream(item, item["text"])
            if not is_open:
                del self._streaming[item["id"]]
                self.end_line()
        elif kind == "tool":
            self._tool(item, is_open)
        elif kind == "message" and item["parent"] is not None:
            self.aside(SUB_AGENT + describe(item))
        elif kind == "message":
            self.end_line()
            click.echo(plain(describe(item)))
        elif kind == "compaction" and not (is_open and item["id"] in self._announced):
            self._announced.add(item["id"])
            self.aside(compaction(item), None if item["status"] in ("open", "done") else "yellow")
        elif kind == "run" and self._runs.get(item["id"]) != (state := run_state(item)):
            self._runs[item["id"]] = state
            self.aside(one_line("Run {run}, {title} ({harness} on {host}): ".format_map(item) + state))
        elif kind == "user" and remark(item):
            self.aside(f"Prompt{remark(item)}: {one_line(item['text'][:LINE_WIDTH])}", "yellow")
        elif kind in ("plan", "notice") and not is_open and item.get("level") != "error":  # errors end the command
            self.aside(describe(item), COLOUR_OF_LEVEL.get(item.get("level", "")))

    def _stream(self, item: Json, text: str) -> None:
        number = item["id"]
        new = text[max(0, self._printed.get(number, 0) - self._received[number]) :]
        self._received[number] += len(text)
        if not new:
            return
        self._printed[number] = self._received[number]
        aside = item["kind"] == "reasoning" or item["parent"] is not None
        if self._mid_line != aside:
            self.end_line()
        self._mid_line = None if new.endswith("\n") else aside
        if item["parent"] is not None and self._received[number] == len(new):
            new = SUB_AGENT + new
        if aside:
            click.secho(plain(new), dim=True, nl=False, err=True)
        else:
            sys.stdout.write(plain(new))

    def _tool(self, item: Json, is_open: bool) -> None:
        if item["id"] not in self._announced and (not is_open or item["title"] not in ("", item["name"])):
            self._announced.add(item["id"])
            self.aside(f"> {SUB_AGENT * (item['parent'] is not None)}{one_line(tool_call(item)[:LINE_WIDTH])}", "cyan")
        if not is_open:
            lines = item["text"].split("\n", OUTPUT_LINES)
            shown = [line[:LINE_WIDTH] for line in lines[:OUTPUT_LINES]] + ["…"] * bool("".join(lines[OUTPUT_LINES:]))
            if summary := "\n".join(f"  {line}" for line in [*shown, remark(item).strip()] if line):
                self.aside(summary)
