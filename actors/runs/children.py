"""Starts, follows and ends the children that work on this host. A run's owner reaches only its own, and only here."""

import asyncio
from collections import deque
from contextlib import suppress

from actors.clock import now
from actors.machine import Machine, absolute_folder
from actors.relay import relay
from actors.runs.orders import (
    Assignment,
    BeginAttempt,
    CheckAttempt,
    EndAttempt,
    FollowAttempt,
    Progressed,
    ReadProgress,
    mark_of,
)
from actors.runs.shapes import Progress, RunSpec
from actors.runs.wording import BRIEFING
from actors.session.messages import Create, session_address
from bus.actor import handler
from bus.address import host_of
from bus.messages import Ask, Refusal, Result
from bus.supervisor import Cell
from bus.tasks import TaskActor
from wrappers.permissions import Permission, least
from wrappers.prompt import Prompt

OUTPUT_SECONDS = 2.0
"""How often an owner hears of a child that only writes."""
REMEMBERED_ENDS = 10_000


class ChildrenActor(TaskActor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._machine = machine
        self._news: dict[tuple[str, str], asyncio.Queue[Progress]] = {}
        self._cancelled: deque[tuple[str, str]] = deque(maxlen=REMEMBERED_ENDS)  # the hub may repeat a start late

    @handler
    def check(self, message: CheckAttempt) -> Permission:
        permission = self._permission(message.owner, message.spec)
        self._machine.check_can_start(message.spec.harness, absolute_folder(message.spec.cwd or ""))
        return permission

    @handler
    def begin(self, message: BeginAttempt) -> None:
        spec, defaults = message.spec, self._machine.run_settings
        permission = self._permission(message.owner, spec)
        if (message.owner, message.session) in self._cancelled:
            raise Refusal("conflict", "This attempt has already been ended.")
        idle, cap = spec.idle_seconds or defaults.idle_seconds, spec.cap_seconds or defaults.cap_seconds
        task = Prompt("first", spec.prompt + BRIEFING)
        is_trusted = not self._is_foreign(message.owner) or message.owner in defaults.trusted_hosts
        create = Create(
            spec.harness,
            spec.cwd or "",
            task if is_trusted else None,
            spec.model,
            spec.title,
            mode="chat",
            worktree=spec.worktree,
            settings=dict(self._machine.harness(spec.harness).ranking.settings[permission]),
            assignment=Assignment(message.link, permission, idle, cap, now(), unapproved=None if is_trusted else task),
        )

        async def start() -> Progress:
            await self._ask_child(message.session, create)
            return await self._ask_child(message.session, ReadProgress(message.owner))

        self.spawn(start(), self.defer())

    @handler
    def follow(self, message: FollowAttempt) -> None:
        self.spawn(self._next_progress(message), self.defer())

    @handler
    def end(self, message: EndAttempt) -> None:
        self._cancelled.append((message.owner, message.session))
        self.spawn(self._ask_child(message.session, ReadProgress(message.owner, message.why)), self.defer())

    @handler
    def progressed(self, message: Progressed) -> None:
        if news := self._news.get((message.owner, message.session)):
            news.put_nowait(message.progress)

    async def _next_progress(self, message: FollowAttempt) -> Progress:
        key, read = (message.owner, message.session), ReadProgress(message.owner, limit=message.limit)
        news = self._news[key] = asyncio.Queue()
        try:
            progress = await self._ask_child(message.session, read)
            with suppress(TimeoutError):
                async with asyncio.timeout(OUTPUT_SECONDS):
                    while mark_of(progress) == message.seen:
                        progress = await news.get()
                    return progress
            return await self._ask_child(message.session, read)
        finally:
            if self._news.get(key) is news:
                del self._news[key]

    async def _ask_child(self, session: str, message: Ask[Result]) -> Result:
        return await relay(self.node, self.address, session_address(self.node.name, session), message)

    def _is_foreign(self, owner: str) -> bool:
        """Only this host and the hub send for themselves. What another host says of a parent cannot be checked."""
        return owner != host_of(self.sender)

    def _permission(self, owner: str, spec: RunSpec) -> Permission:
        harness, limit = self._machine.harness(spec.harness), spec.permission or "ask"
        self._machine.choose_mode(spec.harness, "chat")
        if self._is_foreign(owner):
            if (allowed := self._machine.run_settings.from_other_hosts) == "none":
                raise Refusal("forbidden", f"{self.node.name} takes no runs from other hosts than the hub.")
            limit = least(limit, allowed)
        if permission := harness.ranking.within(limit):
            return permission
        raise Refusal(
            "unsupported", f"{harness.name} cannot be held to the permission {limit!r}, so it was not started."
        )
