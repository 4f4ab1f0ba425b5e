"""Sees one attempt through, from whatever its record says. Every ask in it may be made again."""

import asyncio
from collections.abc import Callable
from time import monotonic

from msgspec.structs import replace

from actors.clock import now
from actors.relay import PASSING
from actors.runs.admission import check_still_permitted, present_limit
from actors.runs.book import Book
from actors.runs.orders import CHILDREN, BeginAttempt, EndAttempt, FollowAttempt, mark_of
from actors.runs.shapes import FINAL, Attempt, ManagedRun, Progress, RunLink
from actors.runs.states import advance, amend, conclude, progress_of
from bus.messages import Refusal
from wrappers.timeline.items import Failure
from wrappers.timeline.runs import Waiting

FIRST_PAUSE, LAST_PAUSE, LAST_PAUSE_TO_RELEASE = 0.1, 1.0, 5.0
ABSENCE_SECONDS = 60.0
"""Past the cap, a host that has been away for this long is given up on. Until then it may bring a result."""


class Pursuit:
    def __init__(self, book: Book, run: ManagedRun, number: int, fan_out: int) -> None:
        self._book, self._id, self._number, self._fan_out = book, run.id, number, fan_out
        self._to = f"{self._attempt(run).host}/{CHILDREN}"

    async def run(self) -> None:
        ending = self._book.until(self._id, lambda run: self._attempt(run).state in FINAL)
        tasks = [asyncio.create_task(self._follow()), asyncio.create_task(ending)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            run = done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
        if not self._attempt(run).released:
            await self._release(self._attempt(run))

    def _attempt(self, run: ManagedRun) -> Attempt:
        return run.attempts[self._number - 1]

    async def _change(self, change: Callable[[ManagedRun], ManagedRun]) -> ManagedRun:
        """Unless the attempt has ended, so that late news of it cannot touch the next."""
        return await self._book.change(self._id, lambda run: run if self._attempt(run).state in FINAL else change(run))

    def _may_start(self, run: ManagedRun) -> bool:
        if not run.parent or self._attempt(run).waiting != "turn":
            return True
        siblings = self._book.open_children(run.parent)
        at_work = sum(each.attempt.waiting != "turn" for each in siblings)
        line = [each.id for each in siblings if each.attempt.waiting == "turn"]
        return run.id in line[: max(0, self._fan_out - at_work)]

    async def _follow(self) -> ManagedRun:
        run = await self._book.until(self._id, self._may_start)
        if self._attempt(run).waiting == "turn":
            run = await self._change(lambda run: amend(run, waiting=None))
        admitted, heard, pause = now(), monotonic(), FIRST_PAUSE
        while (attempt := self._attempt(run)).state not in FINAL:
            try:
                progress = await self._book.ask(self._to, await self._next_ask(run, attempt))
            except Refusal as refusal:
                overdue = now() - (attempt.started or admitted) > (run.spec.cap_seconds or 0) * 1000
                run = await self._refused(refusal, give_up=overdue and monotonic() - heard > ABSENCE_SECONDS)
                await asyncio.sleep(pause)
                pause = min(2 * pause, LAST_PAUSE)
            else:
                heard, pause = monotonic(), FIRST_PAUSE
                run = await self._heard(progress)
        return run

    async def _next_ask(self, run: ManagedRun, attempt: Attempt) -> BeginAttempt | FollowAttempt:
        owner = self._book.host
        if attempt.started:
            limit = await present_limit(self._book, run)
            return FollowAttempt(owner, attempt.session, mark_of(progress_of(attempt)), limit)
        await check_still_permitted(self._book, attempt, run.parent)
        link = RunLink(
            id=run.id,
            attempt=attempt.number,
            owner=owner,
            parent=run.parent,
            workflow=run.workflow,
            depth=run.depth,
            ancestors=run.ancestors,
        )
        return BeginAttempt(
            owner, attempt.session, link, replace(run.spec, permission=attempt.permission, title=run.title)
        )

    async def _heard(self, progress: Progress) -> ManagedRun:
        """A child that has ended closes its agent by itself."""

        def note(run: ManagedRun) -> ManagedRun:
            run = amend(run, started=run.attempt.started or now(), released=progress.state in FINAL)
            return advance(run, progress, now())

        return await self._change(note)

    async def _refused(self, refusal: Refusal, *, give_up: bool) -> ManagedRun:
        failure = Failure(refusal.code, refusal.reason)
        if refusal.code not in {*PASSING, "host_full"}:
            return await self._change(lambda run: conclude(run, "failed", failure, now()))
        if give_up:
            return await self._change(lambda run: conclude(run, "timed_out", failure, now()))
        waiting: Waiting = "seat" if refusal.code == "host_full" else "host"
        return await self._change(lambda run: amend(run, waiting=waiting, requests=()))

    async def _release(self, attempt: Attempt) -> None:
        """End the child, however long its host stays away, and keep the last that it wrote."""
        end = EndAttempt(self._book.host, attempt.session, attempt.failure or Failure("ended", "The run has ended."))
        last: dict[str, object] = {}
        pause = FIRST_PAUSE
        while True:
            try:
                progress = await self._book.ask(self._to, end)
            except Refusal as refusal:
                if refusal.code not in PASSING:
                    break
                await asyncio.sleep(pause)
                pause = min(2 * pause, LAST_PAUSE_TO_RELEASE)
            else:
                last = {"output": progress.output, "model": progress.model, "started": attempt.started or attempt.ended}
                break
        await self._book.change(self._id, lambda run: amend(run, self._number, released=True, **last))
