"""The real conversation, queue and ending rules against a model, with an agent that only notes what it is handed."""

from types import SimpleNamespace
from unittest.mock import Mock

import msgspec
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from actors.session.conversation import Conversation
from actors.session.ending import end_run
from actors.session.queue import Queue
from actors.session.queue_messages import Edit, Move, Remove, RunAll, RunNow, Steer, SteerAll
from actors.session.record import Record, Run
from actors.session.summary import Queued
from bus.messages import Refusal
from wrappers.harness import Start
from wrappers.prompt import Image, Prompt
from wrappers.timeline.facts import Capabilities
from wrappers.timeline.items import Failure, User

IMAGES = (Image("image/png", b"pixels"),)
picks = st.integers(0, 4)


class QueueMachine(RuleBasedStateMachine):
    """A prompt's text is its id, followed by a mark for each edit."""

    def __init__(self):
        super().__init__()
        self.journal, self.items, self.handed = {}, {}, []
        self.conversation = Conversation(Record("any", "/", None, None, 0, 0, "epoch"), self.journal.get)
        self.can_steer = True
        # The model
        self.texts, self.waiting, self.paused, self.in_turn = {}, [], set(), False
        self.expected, self.handed_back = [], []
        self.unread, self.stopped, self.in_doubt = [], set(), []  # of steers
        self.places = []  # the order of the queue, from when the oldest unread steer left it

    # What the driver does

    @property
    def agent(self):
        wrapper = SimpleNamespace(
            harness=SimpleNamespace(name="Any"),
            prompt=lambda prompt: self.note("prompt", prompt),
            steer=self.take_steer,
        )
        run = self.conversation.record.run
        return run and SimpleNamespace(wrapper=wrapper, run=run, stage_effects=lambda: True)

    def note(self, how, prompt):
        assert prompt.images == IMAGES
        self.handed.append((how, prompt.text))

    def take_steer(self, prompt):
        self.note("steer", prompt)
        self.conversation.timeline.state.steers.unread.add(prompt.id)

    def settle(self):
        conversation = self.conversation
        conversation.settle_steers()
        if not self.agent and conversation.next_up():
            conversation.record.run = Run(1, Start("/", None, None, None, "/"), 1)
            conversation.timeline.learn(ready=True)
        conversation.timeline.learn(capabilities=Capabilities(steer=self.can_steer, images=True))
        while self.agent and conversation.next_is_due():
            conversation.run_next(self.agent)
            conversation.timeline.begin_turn()  # as the agent shows that it has read the prompt
        conversation.pause_after_failure()
        assert not self.journal.keys() & conversation.unsaved_prompts.keys(), "the journal takes a prompt once"
        self.journal |= conversation.unsaved_prompts
        self.items |= conversation.timeline.unsaved
        conversation.unsaved_prompts.clear()

        if not self.unread:
            self.places = []
        if not self.busy and (due := [id for id in self.waiting if id not in self.paused]):
            self.in_turn = True
            self.expect("prompt", due[:1])

    @property
    def busy(self):
        return self.in_turn or bool(self.unread)

    def expect(self, how, ids):
        self.expected += [(how, self.texts[id]) for id in ids]
        self.waiting = [id for id in self.waiting if id not in ids]

    def pick(self, number):
        """Now and then this is an entry that has left the queue, or never was in it."""
        return [*self.waiting, *list(self.texts)[:1], "unknown"][number % (len(self.waiting) + 1)]

    def apply(self, verb, allowed):
        if allowed:
            Queue(self.conversation).apply(verb, self.agent, lambda prompt: None)
        else:
            before = msgspec.json.encode(self.conversation.record)
            with pytest.raises(Refusal):
                Queue(self.conversation).apply(verb, self.agent, lambda prompt: None)
            assert msgspec.json.encode(self.conversation.record) == before
        return allowed

    @initialize(steered=st.lists(picks, max_size=3))
    def begin_with_steers(self, steered):
        """Chance alone seldom leaves one unread for long enough."""
        self.send(5)
        for number in steered:
            self.steer(number, can_steer=True)

    # The person

    @rule(count=st.integers(1, 3))
    def send(self, count):
        for _ in range(count):
            id = f"p{len(self.texts)}"
            self.conversation.enqueue(Prompt(id, id, IMAGES))
            if self.busy and self.paused.intersection(self.waiting):
                self.paused.add(id)
            self.texts[id] = id
            self.waiting.append(id)
            self.settle()

    @rule(number=picks, empty_handed=st.booleans())
    def edit(self, number, empty_handed):
        id = self.pick(number)
        text = "" if empty_handed else f"{self.texts.get(id)}*"  # an image alone is a prompt
        if self.apply(Edit(id, text), id in self.waiting):
            self.texts[id] = text
        self.settle()

    @rule(number=picks)
    def remove(self, number):
        if self.apply(Remove(id := self.pick(number)), id in self.waiting):
            self.waiting.remove(id)
        self.settle()

    @rule(number=picks, anchor=st.none() | picks)
    def move(self, number, anchor):
        id, after = self.pick(number), None if anchor is None else self.pick(anchor)
        if self.apply(Move(id, after), id in self.waiting and after in [None, *self.waiting] and after != id):
            self.waiting.remove(id)
            self.waiting.insert(self.waiting.index(after) + 1 if after else 0, id)
        self.settle()

    @rule(number=st.none() | picks, can_steer=st.booleans())
    def steer(self, number, can_steer):
        self.can_steer = can_steer
        self.settle()
        ids = list(self.waiting) if number is None else [self.pick(number)]
        verb = SteerAll() if number is None else Steer(*ids)
        if self.apply(verb, self.in_turn and can_steer and set(ids) <= set(self.waiting)):
            self.places += [id for id in self.waiting if id not in self.places]
            self.unread += ids
            self.expect("steer", ids)
        self.settle()

    @rule(number=picks)
    def run_now(self, number):
        if self.apply(RunNow(id := self.pick(number)), id in self.waiting and not self.busy):
            self.paused.discard(id)
        self.settle()

    @rule()
    def run_all(self):
        self.apply(RunAll(), allowed=True)
        self.paused -= set(self.waiting)
        self.settle()

    @rule()
    def stop(self):
        self.conversation.hand_back_queue()
        self.handed_back += [self.texts[id] for id in self.waiting]
        self.stopped.update(self.unread)
        self.waiting = []
        self.settle()

    # The agent and the host

    @precondition(lambda self: self.in_turn)
    @rule(outcome=st.sampled_from(["failed", "completed", "interrupted"]))
    def end_turn(self, outcome):
        self.conversation.timeline.end_turn(outcome, failure=Failure("quota", "") if outcome == "failed" else None)
        self.in_turn = False
        if outcome == "failed":
            self.paused.update(self.waiting)
        self.settle()
        assert outcome != "failed" or self.unread or self.conversation.summary("s", "h", None).state == "failed"

    def take_unread(self, number):
        """Return an entry's id, and the id under which the agent got it."""
        id = self.unread.pop(number % len(self.unread))
        [steer] = [steer for steer in self.conversation.record.steers.pending if steer.entry.id == id]
        return id, steer.item.prompt_id

    @precondition(lambda self: self.unread)
    @rule(number=picks)
    def read_steer(self, number):
        """One that came too late for its turn starts another."""
        self.conversation.timeline.state.steers.unread.remove(self.take_unread(number)[1])
        self.conversation.timeline.begin_turn()
        self.in_turn = True
        self.settle()

    @precondition(lambda self: self.unread)
    @rule(number=picks)
    def fail_steer(self, number):
        id, handed_as = self.take_unread(number)
        self.conversation.timeline.state.steers.fail(handed_as, "No.")
        if id in self.stopped:
            self.handed_back.append(self.texts[id])
        else:
            ahead = [each for each in self.waiting if each in self.places[: self.places.index(id)]]
            self.waiting.insert(self.waiting.index(ahead[-1]) + 1 if ahead else 0, id)
            if self.conversation.timeline.state.failure:
                self.paused.add(id)
        self.settle()

    @precondition(lambda self: self.agent)
    @rule()
    def lose_agent(self):
        process = Mock(**{"exit_status.return_value": None, "courier.receipt.return_value": "delivered"})
        end_run(self.conversation, process, "", None)
        self.in_doubt += [self.texts[id] for id in self.unread]
        self.in_turn, self.unread = False, []
        self.settle()

    @rule()
    def restart_host(self):
        record = msgspec.json.decode(msgspec.json.encode(self.conversation.record), type=Record)
        self.conversation = Conversation(record, self.journal.get)
        self.settle()

    @invariant()
    def each_prompt_is_handed_over_once_and_only_when_due(self):
        assert self.handed == self.expected

    @invariant()
    def nothing_is_lost(self):
        entries = Queue(self.conversation).read(None)
        assert [(entry.id, entry.text) for entry in entries] == [(id, self.texts[id]) for id in self.waiting]
        prompts = [item for item in self.items.values() if isinstance(item, User)]
        assert sorted(item.text for item in prompts if item.delivery == "not_sent") == sorted(self.handed_back)
        assert sorted(item.text for item in prompts if item.delivery == "unknown") == sorted(self.in_doubt)

    @invariant()
    def no_prompt_is_shown_twice(self):
        shown = [item.prompt_id for item in self.items.values() if isinstance(item, User)]
        shown += [entry.edited_as or entry.id for entry in self.conversation.record.queue]
        assert len(shown) == len(set(shown))

    @invariant()
    def the_summary_tells_the_truth(self):
        summary = self.conversation.summary("s", "h", None)
        assert (summary.state == "running") == self.busy
        assert summary.queue_paused == bool(self.paused.intersection(self.waiting))

    @invariant()
    def a_prompt_sent_again_is_known_even_after_an_edit(self):
        assert all(self.conversation.is_repeat(Prompt(id, id, IMAGES)) for id in self.texts)


TestQueue = QueueMachine.TestCase
TestQueue.settings = settings(max_examples=150, stateful_step_count=40)


def test_a_peers_prompt_cannot_be_edited():
    record = Record("any", "/", None, None, 0, 0, "epoch", queue=[Queued("p", "words", "peer")])
    with pytest.raises(Refusal, match="another agent"):
        Queue(Conversation(record, {}.get)).apply(Edit("p", "mine"), None, lambda prompt: None)
