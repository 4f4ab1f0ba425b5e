"""An actor on the loop whose work is written as coroutines."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any

from bus.actor import LoopActor
from bus.codec import Envelope
from bus.messages import Refusal

if TYPE_CHECKING:
    from bus.supervisor import Cell


class TaskActor(LoopActor):
    """Its tasks end with it, and one that raises crashes it."""

    def __init__(self, cell: "Cell") -> None:
        super().__init__(cell)
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any], ask: Envelope | None = None) -> asyncio.Task[Any]:
        """Run ``work``, and answer the deferred ``ask`` with its result or its refusal."""
        task = self.node.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(partial(self._ended, ask))
        return task

    def stopped(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _ended(self, ask: Envelope | None, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = Refusal("unavailable", f"{self.address} has stopped.") if task.cancelled() else task.exception()
        if ask and error is None:
            self.node.reply(ask, task.result())
        elif ask:
            crashed = Refusal("crashed", f"{self.address} crashed and restarts: {error}")
            self.node.refuse(ask, error if isinstance(error, Refusal) else crashed)
        if error and not task.cancelled() and not (ask and isinstance(error, Refusal)):
            self.soon(task.result)
