"""The owner of a host's managed runs. It stores each step first, and after a restart asks everything again."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec.structs import asdict, replace

from actors.clock import now
from actors.journal.runs import LoadRuns
from actors.machine import Machine
from actors.runs.admission import complete, in_line, plan_attempt, standing_of
from actors.runs.book import Book
from actors.runs.delivery import Delivery
from actors.runs.messages import CancelRun, ListRuns, ReadRun, RetryRun, StartRun
from actors.runs.orders import Attend, Leave, ParentStopped, Standing
from actors.runs.pursuit import Pursuit
from actors.runs.shapes import ManagedRun
from actors.runs.states import check_retry, conclude, reopen
from actors.session.conversation import TITLE_LENGTH, first_words
from actors.session.messages import Wake
from bus.actor import handler
from bus.messages import Refusal
from bus.supervisor import Cell
from bus.tasks import TaskActor
from wrappers.timeline.items import Failure

RETRY_SECONDS = 2.0


class RunsActor(TaskActor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._settings = machine.run_settings
        self._book = Book(self, lambda run: self.spawn(self._see_through(run)))
        self._delivery = Delivery(self._book)
        self._pursued: set[str] = set()  # by their sessions

    def started(self) -> None:
        self.spawn(self._book.recover())

    @handler
    def wake(self, message: Wake) -> None:
        pass

    @handler
    def start_run(self, message: StartRun) -> None:
        self.spawn(self._start(message), self.defer())

    @handler
    def read_run(self, message: ReadRun) -> None:
        def has_news(run: ManagedRun) -> bool:
            return run.has_ended or message.unlike not in (None, (run.state, run.attempt.waiting))

        async def read() -> ManagedRun:
            with suppress(TimeoutError):
                return await asyncio.wait_for(self._book.until(message.id, has_news), message.wait)
            return await self._book.get(message.id)

        self.spawn(read(), self.defer())

    @handler
    def list_runs(self, message: ListRuns) -> None:
        wanted = LoadRuns(**asdict(message))
        self.spawn(self._book.load(wanted), self.defer())

    @handler
    def cancel_run(self, message: CancelRun) -> None:
        why = Failure("cancelled", message.reason)
        self.spawn(self._book.change(message.id, lambda run: conclude(run, "cancelled", why, now())), self.defer())

    @handler
    def retry_run(self, message: RetryRun) -> None:
        self.spawn(self._retry(message), self.defer())

    @handler
    def parent_stopped(self, message: ParentStopped) -> None:
        self._delivery.recheck(message.session)

    @handler
    def attend(self, message: Attend) -> None:
        self._delivery.attend(message.id, message.call)

    @handler
    def leave(self, message: Leave) -> None:
        self.spawn(_persist(lambda: self._delivery.leave(message.id, message.call, message.got)))

    async def _start(self, message: StartRun) -> ManagedRun:
        book, settings = self._book, self._settings
        async with book.lock(message.id):
            if known := await book.find(message.id):
                if (known.parent, known.workflow, known.spec.prompt) != (
                    message.parent,
                    message.workflow,
                    message.spec.prompt,
                ):
                    raise Refusal("conflict", f"Another run already has the id {message.id}.")
                return known
            parent = await standing_of(book, message.parent)
            depth = parent.depth + 1 if parent else message.depth
            if depth > settings.max_depth:
                raise Refusal("too_deep", f"Runs may be nested {settings.max_depth} deep. Do this task yourself.")
            spec = complete(message.spec, parent, settings)
            attempt = await plan_attempt(book, spec, parent, 1)
            async with book.lock(f"/{message.parent or message.id}"):  # siblings are counted one at a time
                run = ManagedRun(
                    id=message.id,
                    owner=book.host,
                    title=first_words(spec.title or spec.prompt, TITLE_LENGTH),
                    spec=spec,
                    state="queued",
                    attempts=(in_line(book, attempt, message.parent, settings.fan_out),),
                    created=now(),
                    updated=now(),
                    parent=message.parent,
                    workflow=message.workflow,
                    key=message.key,
                    depth=depth,
                    ancestors=(message.parent, *parent.ancestors) if message.parent and parent else (),
                    owed=bool(parent),
                    parent_stops=_stops(parent, message.parent_stops),
                )
                return await book.save(run)

    async def _retry(self, message: RetryRun) -> ManagedRun:
        """It is checked and placed anew, since the parent's permission and the fleet may have changed."""
        book = self._book
        async with book.lock(message.id):
            run = await book.get(message.id)
            if len(run.attempts) > message.after:
                return run
            check_retry(run)
            parent = await standing_of(book, run.parent)
            attempt = await plan_attempt(book, run.spec, parent, len(run.attempts) + 1)
            async with book.lock(f"/{run.parent or run.id}"):
                run = reopen(run, in_line(book, attempt, run.parent, self._settings.fan_out))
                return await book.save(replace(run, parent_stops=_stops(parent, message.parent_stops)))

    async def _see_through(self, run: ManagedRun) -> None:
        """The card comes first, since only the parent knows whether it was stopped meanwhile."""
        book = self._book

        async def show() -> None:
            await self._delivery.show(await book.get(run.id))

        async def serve() -> None:
            if (latest := await book.get(run.id)).attempt.number == run.attempt.number:
                await self._delivery.serve(latest)

        if run.owed:
            await _persist(show)
            self.spawn(_persist(serve))
        for attempt in run.attempts:
            if not attempt.released and attempt.session not in self._pursued:
                self._pursued.add(attempt.session)
                self.spawn(self._pursue(run, attempt.number))

    async def _pursue(self, run: ManagedRun, number: int) -> None:
        await _persist(Pursuit(self._book, run, number, self._settings.fan_out).run)
        self._pursued.remove(run.attempts[number - 1].session)


def _stops(parent: Standing | None, known: int | None) -> int:
    return (parent.stops if known is None else known) if parent else 0


async def _persist(work: Callable[[], Awaitable[None]]) -> None:
    """A full disk or a parked session passes, and must not cost the other runs a crash."""
    while True:
        with suppress(Refusal):
            return await work()
        await asyncio.sleep(RETRY_SECONDS)
