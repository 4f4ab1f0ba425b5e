"""Stays with a session until its turn is over."""

from collections.abc import Iterable

import click

from frontend.cli.api import Api, Failure, Json
from frontend.cli.asking import Asking
from frontend.cli.describe import request
from frontend.cli.follow import Follower
from frontend.cli.log import ItemPrinter
from frontend.cli.sessions import mark_seen
from frontend.cli.terminal import Terminal

INTERRUPTED_BY_SIGNAL = 130


def attend(api: Api, session: str, as_json: bool, after: int = 0) -> None:
    terminal = Terminal()
    view = ItemPrinter(as_json=True) if as_json else terminal
    attendant = _Attendant(api, session, terminal)
    terminal.aside(f"Session {session}")
    try:
        for operations in Follower(api, session, after=after).batches():
            view.take(operations)
            if attendant.is_over(operations):
                return
            attendant.ask()
    except KeyboardInterrupt:
        terminal.aside(f"\nDetached, and the agent goes on. `outrider stop {session}` interrupts it.")
        raise click.exceptions.Exit(INTERRUPTED_BY_SIGNAL) from None
    finally:
        attendant.stop_asking()
        terminal.end_line()


class _Attendant:
    def __init__(self, api: Api, session: str, terminal: Terminal) -> None:
        self._api = api
        self._session = session
        self._terminal = terminal
        self._requests: dict[int, Json] = {}  # by the item that shows each, which for a child's is its run's card
        self._asking: Asking | None = None
        self._has_input = True
        self._outcome = "stopped before it began"

    def is_over(self, operations: Iterable[Json]) -> bool:
        """Raises ``Failure`` if the turn ended in any way but well."""
        summary = None
        for operation in operations:
            summary, item = operation.get("session", summary), operation.get("item", {})
            if item.get("kind") == "turn":
                self._outcome = item["outcome"]
            elif item.get("kind") == "request" and item["status"] == "open":
                self._take_request(item)
            elif item.get("kind") == "run" and item["requests"]:
                asked = item["requests"][0]
                title = f"{item['title']} ({item['harness']} on {item['host']}): {asked['title']}"
                self._requests[item["id"]] = {**asked, "title": title, "session": item["session"]}
            elif item:
                self._requests.pop(item["id"], None)
        if summary is None or summary["state"] in ("running", "requires_action"):
            return False
        mark_seen(self._api, summary)
        if summary["failure"]:
            raise Failure("{text}\n{hint}".format_map(summary["failure"]).strip())
        if self._outcome != "completed":
            raise Failure(f"The turn was {self._outcome}.")
        return True

    def _take_request(self, item: Json) -> None:
        if item.get("blocking", True):
            self._requests[item["id"]] = item
        else:  # the turn may end, and this command with it, while the person types
            self._terminal.aside(request(item), "yellow")
            self._terminal.aside(f"It does not wait. Answer with `outrider answer {self._session} TEXT`.")

    def ask(self) -> None:
        if self._asking and self._asking.request not in self._requests.values():
            self.stop_asking()
            self._terminal.aside("\nThat was settled elsewhere.")
        if self._asking is None and self._requests:
            self._terminal.end_line()
            self._asking = Asking(self._requests[min(self._requests)])
            self._has_input = True
        if self._asking and self._has_input:
            self._poll(self._asking)

    def stop_asking(self) -> None:
        if self._asking:
            self._asking.end()
            self._asking = None

    def _poll(self, asking: Asking) -> None:
        session = asking.request.get("session", self._session)
        try:
            if answer := asking.poll():
                self._api.post(f"/sessions/{session}/answer", **answer)
                self._requests = {item: each for item, each in self._requests.items() if each != asking.request}
                self.stop_asking()
        except EOFError:
            self._has_input = False
            verb = "answer" if asking.request["questions"] else "approve"
            self._terminal.aside(f"\nThere is no input. Waiting for the page, `outrider {verb} {session}` or `deny`.")
        except Failure as failure:
            self._terminal.aside(failure.message, "red")
            asking.begin()
