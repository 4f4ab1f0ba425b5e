"""The real batching rules against bursts, Stop, failures and restarts, with an agent that notes what it reads."""

import re
from types import SimpleNamespace
from unittest.mock import Mock, patch

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.session.conversation import Conversation
from actors.session.ending import end_run
from actors.session.notifications import Notifier, Notify
from actors.session.record import Record, Run
from wrappers.harness import Start
from wrappers.prompt import Prompt
from wrappers.timeline.facts import Capabilities
from wrappers.timeline.items import Assistant, Failure, Tool

FLOOR = 30


class World:
    def __init__(self, can_steer):
        self.can_steer, self.now, self.journal = can_steer, 1, {}
        self.sent, self.read, self.unread, self.batch_times = [], [], {}, []
        self.is_stopped = False
        self.load(Record("any", "/", None, None, 0, 0, "epoch"))

    def load(self, record):
        self.record, self.conversation = record, Conversation(record, self.journal.get)
        self.timeline = self.conversation.timeline
        self.notifier = Notifier(Mock(), self, FLOOR, self.settle)

    @property
    def agent(self):
        return self.record.run and SimpleNamespace(
            wrapper=SimpleNamespace(prompt=self.take_prompt, steer=self.take_steer, is_stalled=False),
            run=self.record.run,
            stage_effects=lambda: False,
            is_ending=False,
            process=SimpleNamespace(spool=SimpleNamespace(behind=False)),
        )

    def take_prompt(self, prompt):
        if prompt.text.endswith("from the person"):
            self.is_stopped = False
        assert not self.is_stopped, "only a prompt starts the agent after Stop"
        self.read += re.findall(r"event \d+", prompt.text)

    def take_steer(self, prompt):
        assert list(self.timeline.state.open) == ["tool"], "a steer waits for a tool call, and cuts no answer"
        self.unread[prompt.id] = prompt.text
        self.timeline.state.steers.unread.add(prompt.id)

    def settle(self):
        conversation = self.conversation
        conversation.settle_steers()
        waiting = len(self.record.notifications.waiting)
        self.notifier.advance()
        if len(self.record.notifications.waiting) < waiting:
            self.batch_times.append(self.now)
        if not self.agent and conversation.next_up():
            self.record.run = Run(1, Start("/", None, None, None, "/"), 1)
            self.timeline.learn(ready=True, capabilities=Capabilities(steer=self.can_steer))
        while self.agent and conversation.next_is_due():
            conversation.run_next(self.agent)
            self.timeline.begin_turn()  # as a wrapper does, once its agent shows that it has read the prompt
        conversation.pause_after_failure()
        assert not self.journal.keys() & conversation.unsaved_prompts.keys(), "the journal takes a prompt once"
        self.journal |= conversation.unsaved_prompts
        conversation.unsaved_prompts.clear()

    # What can happen

    def notify(self):
        self.sent.append(event := f"event {len(self.sent)}")
        self.notifier.add(Notify(event, event))

    def repeat(self):
        for event in self.sent:
            self.notifier.add(Notify(event, event))

    def moment(self):
        self.now += 1_000

    def while_passes(self):
        self.now += FLOOR * 1_000

    def prompt(self):
        self.conversation.enqueue(Prompt(f"p{len(self.journal)}", "from the person"))

    def speak(self):
        if self.timeline.in_turn:
            self.timeline.put("answer", Assistant())

    def call_tool(self):
        if self.timeline.in_turn:
            self.timeline.remove("answer")
            self.timeline.put("tool", Tool("any"))

    def tool_returns(self):
        self.timeline.remove("tool")
        self.read += re.findall(r"event \d+", " ".join(self.unread.values()))
        self.unread.clear()
        self.timeline.state.steers.unread.clear()

    def end_turn(self, outcome="completed", failure=None):
        for steer in self.unread:
            self.timeline.state.steers.fail(steer, "Dropped.")
        self.unread.clear()
        self.timeline.end_turn(outcome, failure=failure)

    def fail(self):
        self.end_turn("failed", Failure("any", "It failed."))

    def stop(self):
        self.is_stopped = True
        self.conversation.hand_back_queue()
        self.end_turn("interrupted")

    def close(self):
        self.is_stopped = True
        self.conversation.hand_back_queue()
        self.unread.clear()
        if self.record.run:
            self.record.run.ending = "closed"
            end_run(self.conversation, Mock(exit_status=lambda: 0), "", None)

    def restart(self):
        self.load(msgspec.json.decode(msgspec.json.encode(self.record), type=Record))


TO_A_STEER = "prompt notify while_passes call_tool"
STEPS = f"notify,notify notify,repeat,moment,while_passes,prompt,speak,call_tool,tool_returns,{TO_A_STEER}"
TROUBLE = "end_turn,fail,stop,close,restart"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.booleans(), st.lists(st.sampled_from(f"{STEPS},{TROUBLE}".split(",")), min_size=10, max_size=30))
def test_each_notification_is_read_once(can_steer, steps):
    ending = "stop prompt end_turn"
    world = World(can_steer)
    with patch("actors.session.notifications.now", lambda: world.now):
        for step in " ".join([*steps, ending]).split():
            getattr(world, step)()
            world.settle()
    assert sorted(world.read) == sorted(world.sent)
    gaps = [later - earlier for earlier, later in zip(world.batch_times, world.batch_times[1:], strict=False)]
    assert all(gap >= FLOOR * 1_000 for gap in gaps)
