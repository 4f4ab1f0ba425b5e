"""Keeps a parent's card up to date, heeds its Stop, and gets it each result once."""

from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from actors.clock import now
from actors.runs.book import Book
from actors.runs.orders import HasSeen, ShowRun
from actors.runs.shapes import Delivered, ManagedRun
from actors.runs.states import conclude
from actors.runs.wording import receipt, result_of
from actors.session.messages import session_address
from actors.session.notifications import Notify
from bus.messages import Ask, Result
from wrappers.timeline.items import Failure, RunCard

CARD_TEXT = 600
PARENT_STOPPED = Failure("parent_stopped", "Its parent was stopped.")


def card_of(run: ManagedRun) -> RunCard:
    attempt = run.attempt
    return RunCard(
        id=run.item or 0,
        run=run.id,
        title=run.title,
        harness=attempt.harness,
        host=attempt.host,
        state=run.state,
        attempt=attempt.number,
        session=attempt.session if attempt.started else None,
        waiting=attempt.waiting,
        requested_model=attempt.requested_model,
        model=attempt.model,
        started=attempt.started,
        ended=attempt.ended,
        text=attempt.output[-CARD_TEXT:],
        requests=attempt.requests,
        report=attempt.report,
        failure=attempt.failure,
    )


class Delivery:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._calls: dict[str, set[str]] = defaultdict(set)
        self._to_recheck: set[str] = set()

    def attend(self, id: str, call: str) -> None:
        self._calls[id].add(call)

    async def leave(self, id: str, call: str, got: int | None) -> None:
        if got:
            await self._book.change(id, partial(_delivered, got, "tool"))
        self._calls[id].discard(call)
        if not self._calls[id]:
            del self._calls[id]
        self._book.nudge(id)

    def recheck(self, parent: str) -> None:
        for run in self._book.unfinished.values():
            if run.parent == parent:
                self._to_recheck.add(run.id)
                self._book.nudge(run.id)

    async def show(self, run: ManagedRun) -> None:
        """After a Stop the newest runs end first, so that none gets the place of one that has ended."""
        self._to_recheck.discard(run.id)
        shown = await self._ask_parent(run, ShowRun(card_of(run), owed=True))
        if shown.item != run.item:  # the parent forgets it with the last card, which a crash may have us send again
            await self._book.change(run.id, lambda latest: replace(latest, item=shown.item))

        def heed(latest: ManagedRun) -> ManagedRun:
            if shown.stops > latest.parent_stops and not latest.has_ended:  # a result would set it to work again
                return replace(conclude(latest, "cancelled", PARENT_STOPPED, now()), delivered="not_wanted")
            return latest

        for each in reversed(self._book.open_children(run.parent or "")):
            if shown.stops > each.parent_stops:
                await self._book.change(each.id, heed)

    async def serve(self, run: ManagedRun) -> None:
        """Return once the parent has the result of the run's last attempt, or another attempt has followed."""
        number, shown = run.attempt.number, card_of(run) if run.state == "queued" else None

        def is_due(run: ManagedRun) -> bool:
            return run.has_ended and bool(run.delivered or run.id not in self._calls)

        def has_news(run: ManagedRun) -> bool:
            return card_of(run) != shown or run.id in self._to_recheck or is_due(run)

        while (run := await self._book.until(run.id, has_news)).attempt.number == number:
            if is_due(run):
                return await self._deliver(run)
            shown = card_of(run)
            await self.show(run)
        return None

    async def _deliver(self, run: ManagedRun) -> None:
        """The way is saved before it is taken, so a call that comes back after a restart does not repeat the result."""
        number = run.attempt.number
        if run.workflow:  # which gives all of its results at once
            run = await self._book.change(run.id, partial(_delivered, number, "not_wanted"))
        elif not run.delivered:
            seen = await self._ask_parent(run, HasSeen(receipt(run)))
            run = await self._book.change(run.id, partial(_delivered, number, "tool" if seen else "notification"))
        if run.attempt.number != number:
            return
        if run.delivered == "notification":
            await self._ask_parent(run, Notify(receipt(run), result_of(run)))
        async with self._book.lock(run.id):  # so that the card of a retry is not overwritten
            if (run := await self._book.get(run.id)).attempt.number == number:
                shown = await self._ask_parent(run, ShowRun(card_of(run), owed=False))
                await self._book.save(replace(run, owed=False, item=shown.item or None))
        self._to_recheck.discard(run.id)

    async def _ask_parent(self, run: ManagedRun, message: Ask[Result]) -> Result:
        return await self._book.ask(session_address(self._book.host, run.parent or ""), message)


def _delivered(number: int, how: Delivered, run: ManagedRun) -> ManagedRun:
    return replace(run, delivered=run.delivered or how) if run.attempt.number == number else run
