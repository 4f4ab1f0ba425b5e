"""A session's rules and its wrapper, with no process and no journal. It plays a tape: a list of inputs."""

from contextlib import suppress

from actors.session.conversation import Conversation
from actors.session.record import Record, Run
from actors.session.settings import apply_next
from bus.messages import Refusal
from wrappers.agent_json import read_json
from wrappers.effects import GiveUp, HttpCall
from wrappers.harness import Start
from wrappers.prompt import Prompt
from wrappers.timeline.items import Answer
from wrappers.timeline.settings import Change


class Player:
    """It stands in for the session's ``Agent`` too. Each input is a method."""

    def __init__(self, harness, cwd):
        run = self.run = Run(1, Start(cwd, folder=cwd), 1)
        self.record = Record(harness.id, cwd, None, None, 0, 0, "epoch", run=run)
        self.conversation = Conversation(self.record, lambda _: None)
        self.timeline = self.conversation.timeline
        self.timeline.learn(capabilities=harness.capabilities)
        kind = harness.wrapper_class()
        self.wrapper = kind(harness, run.start, self.timeline, kind.state_type())
        self.effects, self.calls, self.is_ending = [], [], False

    def play(self, name, *arguments):
        getattr(self, name)(*arguments)
        self.conversation.settle_steers()
        if not apply_next(self.record, self) and not self.is_ending and self.conversation.next_is_due():
            self.conversation.run_next(self)
        self.stage_effects()

    def stage_effects(self):
        effects, self.wrapper.effects = self.wrapper.effects, []
        self.effects += effects
        self.calls += [effect.purpose for effect in effects if isinstance(effect, HttpCall)]
        self.is_ending |= GiveUp() in effects
        return bool(effects)

    def conceal(self, answers):
        """No tape has a secret."""

    # From the person

    def greet(self):
        self.wrapper.greet()

    def prompt(self, text):
        prompt = Prompt(f"p{len(self.conversation.unsaved_prompts)}", text)
        with suppress(Refusal):
            if self.timeline.in_turn and self.timeline.facts.ready:
                self.conversation.steer(self, [prompt])
            else:
                self.conversation.enqueue(prompt)

    def answer(self, decision):
        for request in list(self.timeline.requests().values())[:1]:
            allowed = decision if any(choice.decision == decision for choice in request.choices) else "once"
            answers = {asked.id: (asked.options[0].label if asked.options else "1",) for asked in request.questions}
            with suppress(Refusal):
                self.conversation.respond(self, request.id, Answer(allowed, "", {} if allowed == "deny" else answers))

    def interrupt(self):
        if self.timeline.facts.ready and self.timeline.in_turn:
            self.wrapper.interrupt()

    def choose(self, setting):
        settings = self.timeline.state.settings
        offers = (offer for offer in settings.offers if offer.id == setting and offer.options)
        settings.due += [Change(setting, offer.options[-1].value) for offer in offers]

    def read_rules(self):
        if self.timeline.facts.ready and self.timeline.facts.capabilities.rules:
            self.wrapper.read_rules()

    # From the agent

    def line(self, record):
        self.wrapper.feed([record])

    def connected(self):
        self.wrapper.from_http(self.wrapper.http_connected)

    def event(self, event):
        self.wrapper.from_http(lambda: self.wrapper.http_event(read_json(event)))

    def reply(self, purpose, status, body):
        if purpose in self.calls:
            self.calls.remove(purpose)
            self.wrapper.from_http(lambda: self.wrapper.http_reply(purpose, status, read_json(body)))
