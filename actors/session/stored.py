"""A session's dealings with its agent's own store: reading from it, taking turns from it, and minding other writers."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from time import monotonic

import msgspec
from msgspec.structs import replace

from actors.clock import now
from actors.journal.messages import LoadSession
from actors.machine import Machine
from actors.session.chronicle import SNAPSHOT_ITEMS, Chronicle, from_journal
from actors.session.frames import Page
from actors.session.messages import CaughtUp
from actors.session.record import Record
from actors.session.stream import new_epoch
from actors.store.messages import CONVERSATIONS, STORE, ListConversations, Locate, Located
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.store import BATCH_ITEMS, BATCH_TEXT, StoreReader, counting_unknown, take
from wrappers.timeline.items import Assistant, Compaction, Item, Notice, OpenItem, Tool, Turn, User
from wrappers.timeline.timeline import status_when_abandoned

PATIENCE = 3.0
OPENING_WITHIN = 3  # items from the end: only notices follow it
EXTERNAL = (
    "Another process is writing this conversation, and a second writer would damage it. "
    "End that process, fork the conversation (`outrider fork {0}`), or follow it read-only (`outrider log -f {0}`)."
)


def record_of_stored(actor: Actor, session: str) -> Record | None:
    """It is saved only when something changes it."""
    listed = actor.call(actor.node.address(CONVERSATIONS), ListConversations(1, reference=session))
    for found in listed.conversations:
        if found.id == session:
            record = Record(found.harness, found.cwd, found.title, None, found.created, found.updated, new_epoch())
            record.stored, record.external, record.timeline.facts = True, found.external, found.agent
            return record
    return None


class StoredHistory:
    def __init__(self, actor: Actor, session: str, machine: Machine, chronicle: Chronicle) -> None:
        self._actor = actor
        self._session = session
        self._machine = machine
        self._chronicle = chronicle
        self._record, self._timeline = chronicle.conversation.record, chronicle.conversation.timeline
        self._ids: dict[int, int] = {}  # by its id in the store, that of each item of the turn being taken
        self._work = self._state_of_work()

    # Reading

    def read(self, limit: int, before: int | None, after: int | None) -> bytes:
        located = self.refresh()
        if self._record.stored:
            return msgspec.json.encode(self._page(located, limit, before, after))
        return self._chronicle.read(limit, before, after).json

    def read_work(self, call: int, limit: int, after: int) -> bytes:
        located = self.refresh()
        if not self._record.stored:
            _as_call(self._chronicle.item(call), call)
            return self._chronicle.read(limit, after=after, parent=call).json
        with self._reading() as reader:
            assert located.key
            found = _as_call(next(reader.forwards(located.key, call - 1), None), call)
            return msgspec.json.encode(Page(*take(reader.work_of(located.key, found, max(after, call)), limit)))

    def catch_up(self) -> CaughtUp | None:
        """The store has no operations to replay, so a watcher of a stored conversation always gets a snapshot."""
        located = self.refresh()
        if not self._record.stored:
            return None
        return self._chronicle.start_over(self._page(located, SNAPSHOT_ITEMS, None, None))

    def _page(self, located: Located, limit: int, before: int | None, after: int | None) -> Page:
        with self._reading() as reader, counting_unknown(self._timeline.state.unknown):
            assert located.key
            if after is None:
                items, more = take(reader.backwards(located.key, before), limit)
                return Page(items[::-1], more)
            following = reader.forwards(located.key, after)
            return Page(*take(takewhile(lambda item: before is None or item.id < before, following), limit))

    # Keeping up

    def refresh(self) -> Located:
        """Learn what has happened to the conversation without us. A stored one stays in its store."""
        located, record = self._locate(), self._record
        if record.stored and (found := located.description):
            record.updated, record.title = found.updated, record.title if record.title_is_chosen else found.title
        else:
            self._take_turns(located)
        if not record.run and (record.revision or not record.stored):
            self._chronicle.commit(save=False)
        return located

    def import_all(self) -> None:
        self._take_turns(self._locate())

    def take_over(self, seconds: float = math.inf) -> None:
        """Refuse unless an agent of ours would be the only writer, and have the timeline hold all that it will know.

        A conversation that takes longer than ``seconds`` to copy is still ``stored`` afterwards.
        """
        located = self._locate(afresh=True)
        if located.writers - {self._session}:
            raise Refusal("external", EXTERNAL.format(self._session))
        self._take_turns(located, seconds=seconds)

    def note_work(self) -> None:
        """What is stored while our agent works is its own. What is stored while it rests is not."""
        before, self._work = self._work, self._state_of_work()
        if self._record.run and self._record.mode == "chat" and (before != self._work or self._is_at_work()):
            self._record.journaled_until = now()

    def has_gone_on(self, after_rest_ms: int) -> bool:
        """Whether turns were made elsewhere, which our resting agent does not know and would branch off from."""
        since = self._record.journaled_until
        if self._record.mode != "chat" or self._is_at_work() or since is None or now() - since < after_rest_ms:
            return False
        with suppress(Refusal), self._reading() as reader:
            located = self._ask_store(afresh=False)
            if located.key and located.description and located.description.updated > since:
                later = takewhile(lambda item: item.time > since, reader.backwards(located.key))
                kinds = {type(item) for item in later if item.parent is None}  # our sub-agents may work on
                is_a_turn = bool(kinds & {Assistant, Tool} or located.writers - {self._session})  # not just a setting
                return Compaction in kinds or (User in kinds and is_a_turn)
        return False

    def end_run(self) -> None:
        """What was said in a chat is in the journal. What was said in a terminal is only in the store."""
        self.note_work()
        if self._record.mode == "terminal" and self._record.run:
            self._take_turns(self._locate(), self._record.run.start.opening)

    def _is_at_work(self) -> bool:
        return self._chronicle.conversation.has_turn() or self._timeline.facts.busy or not self._timeline.facts.ready

    def _state_of_work(self) -> tuple[int, bool]:
        return self._timeline.state.turns, self._is_at_work()

    def _locate(self, *, afresh: bool = False) -> Located:
        record = self._record
        if self._chronicle.agent:
            return Located()
        try:
            located = self._ask_store(afresh=afresh)
        except Refusal:
            if record.stored:
                raise
            located = Located()  # a hung store holds up no session of ours
        if record.stored and not located.key:
            name = self._machine.harness(record.harness).name
            raise Refusal("not_found", f"{name}'s store no longer has this conversation.")
        record.external = not all(map(self._is_ours, located.writers - {self._session}))
        return located

    def _ask_store(self, *, afresh: bool) -> Located:
        """A store that cannot be watched is read through its agent, so it is asked only if the journal has nothing."""
        record, conversation = self._record, self._timeline.facts.conversation
        if not (conversation and self._machine.harness(record.harness).store):
            return Located()
        with self._reading() as reader:
            if not (record.stored or list(reader.watched())):
                return Located()
        store = self._actor.node.address(f"{STORE}/{record.harness}")
        return self._actor.call(store, Locate(conversation, afresh), PATIENCE)

    def _is_ours(self, session: str) -> bool:
        """An agent that the person started in one of our shells is not ours."""
        other = from_journal(self._actor, LoadSession(session))
        return bool(other and msgspec.json.decode(other.record, type=Record).harness == self._record.harness)

    def _take_turns(self, located: Located, opening: str | None = None, seconds: float = math.inf) -> None:
        record = self._record
        if record.journaled_until is None:
            record.journaled_until = 0 if record.stored else record.updated
        if located.key and record.stored:
            if seconds:
                self._copy(located.key, self._whole(located.key), seconds)
        elif located.key and located.description and located.description.updated > record.journaled_until:
            with suppress(Refusal):  # the session is of use without them
                self._copy(located.key, self._since(located.key, record.journaled_until, opening))

    def _whole(self, key: str) -> Iterator[Item]:
        """A copy that was cut short carries on from its last id."""
        with self._reading() as reader:
            if (last := self._last(reader, key)) and last.id >= self._timeline.state.last_id:
                yield from _through(last, reader.forwards(key, self._timeline.state.last_id))

    def _since(self, key: str, time: int, opening: str | None) -> Iterator[Item]:
        """Start at a prompt, since an agent may store the end of a turn of ours a moment late."""
        with self._reading() as reader:
            known = next((item for item in reader.backwards(key) if item.time <= time), None)
            last = self._last(reader, key)
            first = next((each for each in reader.forwards(key, known.id if known else 0) if _opens(each)), None)
            if first and last and first.id <= last.id:
                if isinstance(first, User) and first.text == opening:
                    self._retract_opening(first.text)
                self._tell_of_rewind(known.time if known else 0)
                yield from _through(last, reader.forwards(key, first.id - 1))

    def _tell_of_rewind(self, kept_until: int) -> None:
        """The turns stay on the timeline. An agent need not store a command, or a turn that it did not complete."""
        gone = [
            each.turn.number
            for each in self._chronicle.turns()
            if each.turn.time - each.turn.duration_ms > kept_until
            and each.turn.outcome == "completed"
            and each.prompt[:1] not in ("", "/")
        ]
        if gone:
            text = f"This conversation was rewound elsewhere, to before turn {gone[0]}."
            self._timeline.add(
                Notice("rewound_elsewhere", text, "The agent has forgotten from there to here.", "warning")
            )

    def _last(self, reader: StoreReader, key: str) -> Item | None:
        """Leave out a turn on which another process still works."""
        return next(
            (item for item in reader.backwards(key) if isinstance(item, Turn) or not self._record.external), None
        )

    def _copy(self, key: str, items: Iterator[Item], seconds: float = math.inf) -> None:
        """Small batches, since other sessions' checkpoints wait behind each."""
        record, state = self._record, self._timeline.state
        last_id, size, deadline = state.last_id, 0, monotonic() + seconds
        with counting_unknown(state.unknown):
            for item in items:
                self._append(item)
                size += len(getattr(item, "text", ""))
                if len(self._timeline.unsaved) >= BATCH_ITEMS or size > BATCH_TEXT:
                    self._save()
                    size = 0
                    if monotonic() > deadline:
                        return
        if record.stored or state.last_id != last_id:
            with self._reading() as reader:
                state.tip = reader.tip(key)
            record.stored, record.seen = False, state.last_id
            self._save()

    def _append(self, found: Item) -> None:
        """Items keep the ids that they had in the store where they can, so that links to them still hold."""
        record, state = self._record, self._timeline.state
        id = self._ids[found.id] = max(found.id, state.last_id + 1)
        item = replace(found, id=id, parent=found.parent and self._ids.get(found.parent, 0))
        if isinstance(item, Turn):
            state.turns += 1
            item = replace(item, number=state.turns, first_item=next(iter(self._ids.values())))
            self._ids.clear()
        elif isinstance(item, OpenItem) and item.status == "open":
            item = replace(item, status=status_when_abandoned(item, "interrupted"))
        state.last_id, record.journaled_until = id, max(item.time, record.journaled_until or 0)
        self._timeline.revise(item)

    def _retract_opening(self, opening: str) -> None:
        """The prompt with which a terminal started is on the timeline already, and comes again with its turn."""
        for item in msgspec.json.decode(self._chronicle.read(OPENING_WITHIN).json, type=Page).items:
            if isinstance(item, User) and item.text == opening:
                self._timeline.retract(item.id)

    def _save(self) -> None:
        self._timeline.take_operations()
        self._chronicle.begin_epoch()
        self._chronicle.commit(save=True)
        self._chronicle.nudge_watchers()

    @contextmanager
    def _reading(self) -> Iterator[StoreReader]:
        harness = self._machine.harness(self._record.harness)
        try:
            yield self._machine.store_reader(harness.id)
        except Refusal:
            raise
        except Exception as error:
            raise Refusal("unreadable", f"{harness.name}'s record of this cannot be read: {error}") from None


def _opens(item: Item) -> bool:
    return isinstance(item, User | Compaction)


def _as_call(item: Item | None, id: int) -> Tool:
    if not isinstance(item, Tool) or item.id != id:
        raise Refusal("not_found", f"This session has no tool call with the id {id}.")
    return item


def _through(last: Item, items: Iterator[Item]) -> Iterator[Item]:
    """Every turn in the journal has an end."""
    yield from takewhile(lambda item: item.id <= last.id, items)
    if not isinstance(last, Turn):
        yield Turn(0, "interrupted", 0, id=last.id + 1, time=last.time)
