"""The questions that an agent puts to the person through Outrider's tool, and the calls that wait for the answers.

A question is an ordinary request. Its answer goes to the calls that wait, or else as a notification.
"""

from hashlib import sha256

import msgspec

from actors.session.conversation import Conversation
from actors.session.notifications import Notifier, Notify
from actors.session.question_state import PREFIX, Asked, new_event
from bus.actor import Actor
from bus.codec import Envelope
from bus.messages import Ask, Message, Refusal
from wrappers.timeline.items import ANSWER_OR_DECLINE, Question, Request

MAX_OPEN, MAX_REMEMBERED = 10, 20


class AskPerson(Ask[str], frozen=True):
    """Answered once the person has. Asking what is open, or has an answer that nobody got, asks nothing anew."""

    question: Question
    call: str


class EndQuestionCall(Message, frozen=True):
    """The call takes no answer any more. If it was ``cancelled``, nobody wants one. If ``answered``, it has one."""

    question: Question
    call: str
    cancelled: bool
    answered: bool


class Questions:
    def __init__(self, actor: Actor, conversation: Conversation, notifier: Notifier) -> None:
        self._actor, self._notifier = actor, notifier
        self._record, self._timeline = conversation.record, conversation.timeline
        self._asked = self._record.asked
        self._calls: dict[str, dict[str, Envelope]] = {}  # by the question's key, and then by the call's id

    def ask(self, message: AskPerson, asker: str) -> str | None:
        """Return an answer that is already there, or else open the question."""
        key = _key(message.question)
        if (asked := self._asked.get(key)) and asked.answer:
            if self._notifier.take_back(asked.event):
                asked.call, asked.notified, asked.event = message.call, False, new_event()
            if asked.call == message.call:
                asked.in_flight = not asked.notified
                return "The answer has reached you as a notification." if asked.notified else asked.answer
        if asked and key in self._timeline:
            asked.call = message.call
            return None
        if self._record.run is None:
            raise Refusal("not_running", "The session's agent has ended.")
        if len(self._open()) >= MAX_OPEN:
            raise Refusal("too_many", f"{MAX_OPEN} of your questions are already open.")
        request = Request(f"{asker} has a question", choices=ANSWER_OR_DECLINE, questions=(message.question,))
        self._asked.pop(key, None)
        for old in [each for each in self._asked if each not in self._timeline][:-MAX_REMEMBERED]:
            del self._asked[old]
        self._asked[key] = Asked(self._timeline.put(key, request, lasting=True), message.call)
        return None

    def keep_waiting(self, message: AskPerson) -> None:
        self._calls.setdefault(_key(message.question), {})[message.call] = self._actor.defer()

    def answered(self, request: Request) -> None:
        for key, asked in self._asked.items():
            if asked.item == request.id and not asked.answer:
                asked.question, asked.answer, asked.in_flight = request.questions[0].text, _worded(request), True
                if not self._calls.get(key):
                    self._notify(asked)

    def end_call(self, message: EndQuestionCall) -> None:
        key = _key(message.question)
        if call := self._calls.get(key, {}).pop(message.call, None):
            self._actor.node.refuse(call, Refusal("withdrawn", "The call has ended."))
        if (asked := self._asked.get(key)) and asked.in_flight:
            asked.in_flight = False
            if not message.answered:  # the answer crossed the call's end
                self._notify(asked)
        elif message.cancelled and not self._calls.get(key):
            self._timeline.update(key, status="withdrawn")

    def recover(self) -> None:
        """After a crash, an answer that may have missed its call goes as a notification."""
        for asked in self._asked.values():
            if asked.in_flight:
                self._notify(asked)

    def withdraw(self) -> None:
        for key in self._open():
            self._timeline.update(key, status="withdrawn")

    def advance(self) -> None:
        """Call this once the record is saved."""
        for key in [key for key in self._calls if key not in self._timeline]:
            asked = self._asked.get(key)
            for call in self._calls.pop(key).values():
                if asked and asked.answer:
                    self._actor.node.reply(call, asked.answer)
                else:
                    self._actor.node.refuse(call, Refusal("withdrawn", "The question was withdrawn, unanswered."))

    def cut_calls(self) -> None:
        for calls in self._calls.values():
            for call in calls.values():
                reason = "Outrider restarts. The question stays open, and its answer will come as a notification."
                self._actor.node.refuse(call, Refusal("unavailable", reason))

    def _open(self) -> list[str]:
        return [key for key in self._timeline.requests() if key.startswith(PREFIX)]

    def _notify(self, asked: Asked) -> None:
        asked.notified, asked.in_flight = True, False
        self._notifier.add(Notify(asked.event, f"You asked: {asked.question}\n{asked.answer}"), regardless=True)


def _key(question: Question) -> str:
    return PREFIX + sha256(msgspec.json.encode(question)).hexdigest()[:16]


def _worded(request: Request) -> str:
    assert request.answer
    if request.status == "denied":
        return f"The user declined to answer. {request.answer.reason}".strip()
    return f"The user answered: {', '.join(request.answer.answers[request.questions[0].id])}"
