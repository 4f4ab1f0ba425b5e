"""The wrapper of a protocol that only a plugin's server knows.

The server is a function from a state and an input to a state and operations. An input that it has not answered
stays in our state, and is put to it again, so the server may die at any moment.
"""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from wrappers.plugin.rendering import REQUEST, end_words, render
from wrappers.plugin.vocabulary import Reply
from wrappers.prompt import Prompt
from wrappers.timeline.items import Answer, Notice
from wrappers.wrapper import InvalidAnswer, Json, Wrapper

MAX_STATE = 1 << 20
MAX_RECORD = 2 << 20
"""Bytes. With the state, and escaped, a longer one might not fit into a message to the server."""


class NoAnswer(Exception):
    """The server gave no answer that can be used. The argument says why."""


class Input(msgspec.Struct, frozen=True):
    method: str
    params: Json = {}


class PluginState(msgspec.Struct):
    theirs: Json = {}
    unanswered: list[Input] = []
    complained: bool = False


class PluginWrapper(Wrapper[PluginState]):
    state_type = PluginState
    state_version = 1001  # apart from ACP's, since an update may change a harness's protocol

    call: Callable[[str, Json], object]
    """Set by the session. It asks the server, and raises ``NoAnswer``."""

    @property
    def is_stalled(self) -> bool:
        return bool(self.state.unanswered)

    def greet(self) -> None:
        resumed = self.start.conversation if self.harness.capabilities.resume else None
        if self.timeline.state.turns and not resumed:
            self.note_not_resumed("It has no conversation to resume.")
        self._submit(Input("start", {"cwd": self.start.cwd, "model": self.start.model, "conversation": resumed}))

    def prompt(self, prompt: Prompt) -> None:
        end_words(self.timeline)
        self._submit(Input("prompt", _spelled(prompt)))

    def steer(self, prompt: Prompt) -> None:
        try:
            self._ask_now(Input("steer", _spelled(prompt)))
        except NoAnswer as error:
            self.steer_sent(prompt.id)
            self.steer_failed(prompt.id, self._silence(error))
        else:
            end_words(self.timeline)

    def interrupt(self) -> None:
        if Input("interrupt") not in self.state.unanswered:
            self._submit(Input("interrupt"))

    def respond(self, key: str, answer: Answer) -> None:
        """An answer may hold a secret, so it never waits in the state."""
        try:
            self._ask_now(Input("answer", {"id": key.removeprefix(REQUEST), **msgspec.to_builtins(answer)}))
        except NoAnswer as error:
            raise InvalidAnswer(f"{self._silence(error)} The request stays open.") from None

    def feed(self, lines: Iterable[bytes]) -> None:
        texts = []
        for line in lines:
            if len(line) <= MAX_RECORD:
                texts.append(line.decode(errors="replace"))
            else:
                self.note_too_long(MAX_RECORD)
        self._submit(Input("output", {"lines": texts}))

    def receive(self, record: Json) -> None:
        self.feed([msgspec.json.encode(record)])

    # While it is stalled, the session makes the next call without waiting, and hands in the outcome.

    def next_call(self) -> tuple[str, Json]:
        return self._call_for(self.state.unanswered[0])

    def carry_on(self, result: object) -> None:
        self._take(result)
        if self.state.complained:
            self.state.complained = False
            self.timeline.add(Notice("plugin_back", f"The plugin {self.harness.plugin} answers again."))
        self._work_off()

    def complain(self, error: NoAnswer) -> None:
        if not self.state.complained:
            self.state.complained = True
            hint = "The agent goes on, and its output is kept until the plugin is back."
            self.timeline.add(Notice("plugin_silent", self._silence(error), hint, "warning"))

    def _submit(self, given: Input) -> None:
        self.state.unanswered.append(given)
        if len(self.state.unanswered) == 1:
            self._work_off()

    def _work_off(self) -> None:
        try:
            while self.state.unanswered:
                self._take(self.call(*self.next_call()))
        except NoAnswer:
            self.timeline.changed = True  # so that the session settles, and sees to another try

    def _take(self, result: object) -> None:
        self._apply(_checked(result))
        del self.state.unanswered[0]

    def _ask_now(self, given: Input) -> None:
        if self.is_stalled:
            raise NoAnswer("It has yet to read the agent's output.")
        self._apply(_checked(self.call(*self._call_for(given))))

    def _call_for(self, given: Input) -> tuple[str, Json]:
        return f"harness.{given.method}", {"harness": self.harness.id, "state": self.state.theirs, **given.params}

    def _apply(self, reply: Reply) -> None:
        self.state.theirs = reply.state
        for op in reply.ops:
            render(self, op)

    def _silence(self, error: NoAnswer) -> str:
        return f"The plugin {self.harness.plugin} gives no usable answer. {str(error)[:1000]}"


def _spelled(prompt: Prompt) -> Json:
    return {"text": prompt.text, "images": msgspec.to_builtins(prompt.images)}


def _checked(result: Any) -> Reply:
    """A reply is taken whole or not at all."""
    try:
        reply = msgspec.convert(result, Reply)
    except msgspec.ValidationError as error:
        raise NoAnswer(f"{error}.") from None
    if len(msgspec.json.encode(reply.state)) > MAX_STATE:
        raise NoAnswer(f"Its state is larger than {MAX_STATE >> 20} MiB.")
    return reply
