"""The runs of one owner. Nobody sees a change before it is on disk."""

import asyncio
from collections.abc import Callable
from weakref import WeakValueDictionary

from msgspec.structs import replace

from actors.clock import now
from actors.journal.messages import JOURNAL
from actors.journal.runs import LoadRuns, SaveRun
from actors.relay import UNDECIDED, relay
from actors.runs.shapes import ManagedRun
from bus.actor import Actor
from bus.messages import Ask, Refusal, Result
from bus.requests import DEFAULT_TIMEOUT


class Book:
    """``opened`` is called for a run that has just been stored, retried or found unfinished."""

    def __init__(self, actor: Actor, opened: Callable[[ManagedRun], object]) -> None:
        self.host = actor.node.name
        self.unfinished: dict[str, ManagedRun] = {}
        self._actor, self._opened = actor, opened
        self._loaded = asyncio.Event()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._changes: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    async def ask(self, to: str, message: Ask[Result], timeout: float = DEFAULT_TIMEOUT) -> Result:
        return await relay(self._actor.node, self._actor.address, to, message, timeout)

    async def recover(self) -> None:
        self.unfinished = {run.id: run for run in reversed(await self.load(LoadRuns(unfinished=True)))}
        self._loaded.set()
        for run in self.unfinished.values():
            self._opened(run)

    # Reading

    async def load(self, wanted: LoadRuns) -> list[ManagedRun]:
        return await self.ask(f"{self.host}/{JOURNAL}", wanted)

    async def find(self, id: str) -> ManagedRun | None:
        await self._loaded.wait()
        stored = [] if id in self.unfinished else await self.load(LoadRuns(id=id))
        return self.unfinished.get(id) or next(iter(stored), None)

    async def get(self, id: str) -> ManagedRun:
        if run := await self.find(id):
            return run
        raise Refusal("not_found", f"There is no run {id[:100]!r}.")

    async def until(self, id: str, holds: Callable[[ManagedRun], object]) -> ManagedRun:
        while True:
            changed = self._changes.setdefault(id, asyncio.Event())
            if holds(run := await self.get(id)):
                return run
            await changed.wait()

    def nudge(self, id: str) -> None:
        """Have those who wait on a run look again."""
        if changed := self._changes.pop(id, None):
            changed.set()

    def open_children(self, parent: str) -> list[ManagedRun]:
        """In the order in which they were opened."""
        return [run for run in self.unfinished.values() if run.parent == parent and not run.has_ended]

    # Writing

    def lock(self, id: str) -> asyncio.Lock:
        return self._locks.setdefault(id, asyncio.Lock())

    async def change(self, id: str, change: Callable[[ManagedRun], ManagedRun]) -> ManagedRun:
        async def locked() -> ManagedRun:
            async with self.lock(id):
                before = await self.get(id)
                return before if (after := change(before)) == before else await self.save(after)

        return await asyncio.shield(locked())  # or else the disk could get ahead of memory

    async def save(self, run: ManagedRun) -> ManagedRun:
        """The caller holds the run's lock."""
        run = replace(run, revision=run.revision + 1, updated=now())
        try:
            await self.ask(f"{self.host}/{JOURNAL}", SaveRun(run))
        except Refusal as refusal:
            if refusal.code in UNDECIDED:  # so crash, and start over from the disk
                raise OSError(f"The run {run.id} may or may not be saved. {refusal.reason}") from None
            raise
        before = self.unfinished.get(run.id)
        self.unfinished[run.id] = run
        if run.is_finished:
            del self.unfinished[run.id]
        elif before is None or len(before.attempts) < len(run.attempts):
            self._opened(run)
        self.nudge(run.id)
        for sibling in self.open_children(run.parent) if run.parent and run.has_ended else ():
            self.nudge(sibling.id)
        return run
