"""``outrider log``."""

import sys
from collections.abc import Iterable

import click

from frontend.cli.api import PAGE, Api, Json, with_api
from frontend.cli.describe import SUB_AGENT, describe, run_state
from frontend.cli.output import as_json_text, json_option, one_line


@click.command()
@click.argument("session")
@click.option("--follow", "-f", is_flag=True, help="Go on, printing each item when it is complete.")
@click.option("--tail", type=click.IntRange(min=0), metavar="N", help="Start with the last N items.")
@json_option
@with_api
def log(api: Api, session: str, follow: bool, tail: int | None, as_json: bool) -> None:
    """Print a session's timeline, one item to a line."""
    path = api.session_path(session)
    after = 0 if tail is None else _id_before_last(api, path, tail)
    if not follow:
        for item in api.items_after(path, after):
            print_item(item, as_json)
        return
    from frontend.cli.follow import Follower

    printer = ItemPrinter(as_json)
    for operations in Follower(api, api.get(path)["id"], after).batches():
        printer.take(operations)


class ItemPrinter:
    """Prints each item once it is complete. A request is printed when it opens too, since it waits for someone."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._printed: dict[int, object] = {}

    def take(self, operations: Iterable[Json]) -> None:
        for operation in operations:
            if operation["op"] == "put":
                self._put(operation["item"])
            elif operation["op"] == "remove" and self._printed.pop(operation["id"], None):
                gone = {"id": operation["id"], "kind": "removed", "parent": None, "text": "This item was taken back."}
                print_item(gone, self._as_json)
        sys.stdout.flush()

    def _put(self, item: Json) -> None:
        status = item.get("status") or item.get("delivery") or (run_state(item) if item["kind"] == "run" else "done")
        if (status != "open" or item["kind"] == "request") and self._printed.get(item["id"]) != status:
            self._printed[item["id"]] = status
            print_item(item, self._as_json)


def print_item(item: Json, as_json: bool) -> None:
    if as_json:
        sys.stdout.write(as_json_text(item) + "\n")
    else:
        whose = "" if item["parent"] is None else SUB_AGENT
        sys.stdout.write(f"{item['id']:>4} {item['kind']:<9} {whose}{one_line(describe(item))}\n")


def _id_before_last(api: Api, path: str, count: int) -> int:
    before = None
    while True:
        page = api.get(f"{path}/items", before=before, limit=min(count + 1, PAGE))
        if len(items := page["items"]) > count:
            return int(items[-count - 1]["id"])
        if not page["more"]:
            return 0
        count, before = count - len(items), items[0]["id"]
