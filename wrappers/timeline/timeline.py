"""The live end of a conversation: what a wrapper writes to."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import force_setattr, replace

from wrappers.timeline.anchors import Anchor
from wrappers.timeline.charges import Charge
from wrappers.timeline.commands import SlashCommand, one_line, tidied
from wrappers.timeline.facts import Facts
from wrappers.timeline.health import MAX_FAULTS, Fault, Part
from wrappers.timeline.images import Images
from wrappers.timeline.items import (
    Assistant,
    Compaction,
    Failure,
    Item,
    Notice,
    OpenItem,
    Outcome,
    Request,
    Tool,
    Turn,
    Usage,
)
from wrappers.timeline.operations import Append, ItemOperation, Put, Remove
from wrappers.timeline.quota import MAX_WINDOWS, Reading, Verdict, Window
from wrappers.timeline.sleeps import wakes_at
from wrappers.timeline.state import End, TimelineState
from wrappers.timeline.tasks import MAX_TASKS, Task
from wrappers.timeline.untrusted import check_types, count_name, credible, only_text

REDACTED = "[redacted]"


class Timeline:
    """Numbers items, remembers the open ones, and collects operations. It does no I/O.

    A wrapper names an open item by a key of its own choice, usually the agent's id for it. The key is
    forgotten when the item closes, so an agent may use an id twice.
    """

    def __init__(self, state: TimelineState) -> None:
        self.state = state
        self.now = 0
        """Epoch milliseconds, set by the owner before each input."""
        self.secrets: tuple[str, ...] = ()
        self.requested_model: str | None = None
        self.images = Images()
        self.unsaved: dict[int, Item | None] = {}
        """Closed or removed since the owner last cleared this."""
        self.unsaved_charges: list[Charge] = []
        """Sighted since the owner last cleared this, in order. A key may repeat."""
        self.changed = False
        """Whether turns, requests, facts or counts have changed since the owner last reset this."""
        self.quota_readings: list[Reading] = []
        """Since the owner last took them."""
        self._operations: list[ItemOperation] = []
        self._pieces: dict[str, list[str]] = {}  # appended text, joined only when the whole is needed
        self._streak: list[str] = []  # consecutive appends to one item, sent as one operation
        self._streak_id = 0

    # Items

    def add(self, item: Item) -> int:
        """Add a new, closed item and return its id."""
        if not (type(item) is Assistant and type(item.text) is str):  # the commonest item is spared the full check
            check_types(item)
        self._number(item)
        self.unsaved[item.id] = item
        self._emit(Put(item))
        return item.id

    def put(self, key: str, item: OpenItem, *, lasting: bool = False) -> int:
        """Replace the item open under ``key``, or add a new one. A status other than ``open`` closes it.

        A lasting item, such as a background agent's request, outlives a turn that ends by itself.
        """
        check_types(item)
        if known := self.state.open.get(only_text(key)):
            item = replace(item, id=known.id, time=known.time)
            if type(item) is Assistant and type(known) is Assistant:
                item = replace(item, requested_model=known.requested_model, effort=known.effort, account=known.account)
            self._pieces.pop(key, None)
        else:
            self._number(item)
        if type(item) is Tool and item.category == "execute":
            item = replace(item, wakes_at=wakes_at(item, self.now, list(self.requests().values())))
        elif type(item) is Request and item.parent:
            item = replace(item, asker=self._title_of(item.parent) or item.asker)
        if item.status == "open":
            self.state.open[key] = item
            if lasting:
                self.state.lasting.add(key)
        else:
            self.unsaved[item.id] = item
            if known:
                self._forget(key)
        self._emit(Put(item))
        if type(item) is Request:
            self.changed = True
            self._time_sleeps()
        return item.id

    def get(self, key: str) -> OpenItem | None:
        """Return the item open under ``key``. This costs its length; to test for it, use ``in``."""
        if pieces := self._pieces.pop(key, None):
            item = self.state.open[key]
            self.state.open[key] = replace(item, text=item.text + "".join(pieces))
        return self.state.open.get(key)

    def __contains__(self, key: str) -> bool:
        return key in self.state.open

    def update(self, key: str, **changes: Any) -> None:
        """Change fields of the item open under ``key``, if there is one."""
        if item := self.get(key):
            self.put(key, replace(item, **changes))

    def append(self, key: str, text: str) -> None:
        """Add to the text of the item open under ``key``, if there is one, at a cost independent of its length."""
        item = self.state.open.get(key)
        if item is None or not text:
            return
        pieces = self._pieces.setdefault(key, [])
        pieces.append(only_text(text))
        if self.secrets and self._redact_across(key, item.text, pieces):
            return
        if item.id != self._streak_id:
            self._end_streak()
            self._streak_id = item.id
        self._streak.append(text)

    def remove(self, key: str) -> None:
        """Take back the item open under ``key``, if there is one."""
        if item := self.state.open.get(key):
            self._forget(key)
            self.retract(item.id)

    def retract(self, item_id: int) -> None:
        """Take back a closed item."""
        self.changed = True
        self.unsaved[item_id] = None
        self._emit(Remove(item_id))

    def revise(self, item: Item) -> None:
        """Replace a closed item, which keeps its id."""
        self.unsaved[item.id] = item
        self._emit(Put(item))

    def settle_as(self, key: str, item: Item) -> None:
        """Close the item open under ``key`` as one of another kind, which takes its place."""
        check_types(item)
        known = self.state.open[key]
        self._forget(key)
        self.revise(replace(item, id=known.id, time=known.time))

    def open_items(self) -> dict[str, OpenItem]:
        for key in list(self._pieces):
            self.get(key)
        return self.state.open

    def requests(self) -> dict[str, Request]:
        return {key: item for key, item in self.state.open.items() if isinstance(item, Request)}

    def is_blocked(self) -> bool:
        """Whether the agent waits for the person."""
        return any(request.blocking for request in self.requests().values())

    # Turns

    @property
    def in_turn(self) -> bool:
        return self.state.turn_started is not None

    def begin_turn(self) -> None:
        """Open a turn unless one is open. The session calls this for a prompt, a wrapper when the agent starts one."""
        self.state.unheeded = None
        if not self.in_turn:
            self.changed = True
            self.state.snapshots.begin_turn()
            self.state.turns += 1
            self.state.turn_started = self.now
            self.state.first_item, self.state.turn_anchor = self.state.last_id + 1, self.anchor
            self.state.failure = None

    def end_turn(
        self, outcome: Outcome, *, usage: Usage | None = None, failure: Failure | None = None, final: bool = False
    ) -> None:
        """Close the turn and whatever it left open. Every exit comes here. ``final``: the agent is gone."""
        self.changed, self.state.unheeded = True, None
        for key, item in list(self.state.open.items()):
            if final or outcome == "interrupted" or key not in self.state.lasting:
                self.update(key, status=status_when_abandoned(item, outcome))
        if failure:
            self.state.failure = failure
            self.add(Notice(failure.code, failure.text, failure.hint, "error"))
        if (started := self.state.turn_started) is not None:
            self.state.turn_started, self.state.last_outcome = None, outcome
            self.state.verdict = Verdict(failure.code if failure else None, bool(usage and usage.output))
            duration, facts = max(0, self.now - started), self.facts
            turn = Turn(self.state.turns, outcome, duration, usage, facts.model, self.requested_model, facts.effort)
            turn = replace(
                turn, first_item=self.state.first_item, anchor=self.state.turn_anchor, account=self.state.account
            )
            self.add(turn := replace(turn, snapshot=self.state.snapshots.latest))
            self.state.snapshots.end_turn(turn)
        self.learn(reviewing=False)
        if final:
            self.learn(tasks=(), wakes_at=None)
        if failure or (started is not None and outcome != "interrupted"):
            self.state.last_end = End(self.state.last_id, failed=bool(failure) or outcome == "failed")

    def raise_alert(self, **by: bool) -> None:
        """Put the last item in the inbox, where a turn that ends well does not displace it."""
        self.state.last_end = self.state.alert = End(self.state.last_id, failed=True, **by)

    # The agent's context

    @property
    def anchor(self) -> Anchor:
        """Where the context ends now. Until a branch has a message of its own, that is in its source."""
        tip, conversation = self.state.tip, self.facts.conversation
        return tip if tip and (tip.at or not conversation) else Anchor(conversation)

    @property
    def due_branch(self) -> Anchor | None:
        """What the next run must branch from, since the agent has yet to store that branch."""
        return self.anchor if self.anchor.conversation and not self.facts.conversation else None

    def reach(self, conversation: str, at: str) -> None:
        self.state.tip = Anchor(only_text(conversation), only_text(at))

    def lose_context(self) -> None:
        self.state.tip = None
        self.learn(conversation=None, context_used=None)

    # Everything else

    @property
    def facts(self) -> Facts:
        return self.state.facts

    def learn(self, **facts: Any) -> None:
        """Record fields of ``Facts``."""
        if (learnt := replace(self.state.facts, **facts)) != self.state.facts:
            check_types(learnt := credible(learnt))
            self.state.facts, self.changed = learnt, True

    def charge(self, charge: Charge) -> None:
        """Report what the model was asked for. It is saved with the next checkpoint, and causes none."""
        check_types(charge := credible(charge))
        self.unsaved_charges.append(charge)

    def note_settings_changed(self) -> None:
        self.learn(settings_revision=self.facts.settings_revision + 1)

    def offer(self, commands: Iterable[SlashCommand]) -> None:
        """Replace the agent's slash commands."""
        if (offered := tidied(commands)) != self.state.commands:
            self.state.commands = offered
            self.learn(commands_revision=self.facts.commands_revision + 1)

    def report_faults(self, kind: Part, faults: Iterable[Fault]) -> None:
        """Replace the faults of one kind."""
        others = (fault for fault in self.facts.faults if fault.kind != kind)
        ordered = sorted({*others, *faults}, key=lambda fault: (fault.kind, fault.name, fault.reason))
        self.learn(faults=tuple(ordered[:MAX_FAULTS]))

    def read_quota(self, windows: list[Window], at: int | None = None) -> None:
        """Pass on the account's windows. ``at`` is when the agent wrote them, which may be long ago after a restart."""
        if windows:
            check_types(reading := Reading(tuple(windows[:MAX_WINDOWS]), min(at or self.now, self.now)))
            self.quota_readings.append(reading)
            self.changed = True

    def put_task(self, task: Task) -> None:
        """Add a running task, or replace the one with its id."""
        tasks = {each.id: each for each in (*self.facts.tasks, task)}
        self.learn(tasks=tuple(tasks.values())[:MAX_TASKS])

    def end_task(self, task_id: str) -> None:
        self.learn(tasks=tuple(task for task in self.facts.tasks if task.id != task_id))

    def count_unknown(self, name: str) -> None:
        count_name(self.state.unknown, name)
        self.changed = True

    def take_operations(self) -> list[ItemOperation]:
        self._end_streak()
        operations, self._operations = self._operations, []
        return operations

    def _number(self, item: Item) -> None:
        # Nobody has seen the item yet, so it is stamped in place; a copy would cost as much as making it.
        self.state.last_id += 1
        force_setattr(item, "id", self.state.last_id)
        force_setattr(item, "time", self.now)
        if self.state.unheeded and isinstance(item, OpenItem):
            self.state.unheeded = None
        if type(item) is Assistant:
            force_setattr(item, "account", self.state.account)
            if item.parent is None:  # a sub-agent may run on other settings
                force_setattr(item, "requested_model", self.requested_model)
                force_setattr(item, "effort", self.state.facts.effort)
        elif type(item) is Tool:
            self.state.snapshots.acted = True
        elif type(item) is Notice and item.code == "model_fallback" and item.parent is None:
            self.state.fallback, self.changed = item.text, True

    def _title_of(self, call: int) -> str:
        calls = (item for item in self.state.open.values() if type(item) is Tool and item.id == call)
        return next((one_line(item.title) or item.name for item in calls), "")

    def _time_sleeps(self) -> None:
        requests = list(self.requests().values())
        for key, item in list(self.state.open.items()):
            if (
                type(item) is Tool
                and item.category == "execute"
                and wakes_at(item, self.now, requests) != item.wakes_at
            ):
                self.update(key)

    def _forget(self, key: str) -> None:
        del self.state.open[key]
        self.state.lasting.discard(key)
        self._pieces.pop(key, None)

    def _emit(self, operation: ItemOperation) -> None:
        if self._streak:
            self._end_streak()
        self._operations.append(operation)

    def _end_streak(self) -> None:
        if self._streak:
            self._operations.append(Append(self._streak_id, "".join(self._streak)))
            self._streak.clear()

    def _redact_across(self, key: str, start: str, pieces: list[str]) -> bool:
        """A model that repeats a secret streams it in pieces, which no single record holds."""
        for secret in self.secrets:
            if secret[-1:] in pieces[-1] and secret in start[-len(secret) :] + "".join(pieces[-len(secret) :]):
                self.update(key, text=(start + "".join(pieces)).replace(secret, REDACTED))
                return True
        return False


def status_when_abandoned(item: OpenItem, outcome: Outcome) -> str:
    if isinstance(item, Request):
        return "withdrawn"
    if isinstance(item, Compaction) and outcome == "failed":
        return "failed"
    if isinstance(item, Tool | Compaction):
        return "interrupted" if outcome == "interrupted" else "no_result"
    return "done" if outcome == "completed" else "interrupted"
