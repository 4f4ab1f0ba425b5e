"""What checks are written with."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import asdict

from wrappers.conformance.subject import Conversation, Model, Refused, Subject, View
from wrappers.harness import Harness
from wrappers.prompt import Image
from wrappers.timeline.items import Answer, Assistant, Item, Outcome, Request, Turn

Kind = TypeVar("Kind", bound=Item)
AT_REST = ("idle", "failed", "stopped")


class Nonconformity(AssertionError):
    """A harness failed a check."""


def unique() -> str:
    """Return a word that no other check uses, to find again in a timeline, a folder or a model's request."""
    return f"x{secrets.token_hex(5)}"


def _gist(item: Item) -> str:
    fields = (f"{name}={value!r}" for name, value in asdict(item).items() if value and name != "time")
    return f"{type(item).__name__}({', '.join(fields)})"[:600]


class Trial:
    """Drives a subject's current session. What it returns is what has happened since the last ``begin``."""

    def __init__(self, subject: Subject, session: Conversation | None = None) -> None:
        self.subject = subject
        self._session = session
        self._mark = 0

    @property
    def session(self) -> Conversation:
        if self._session is None:
            self._session, self._mark = self.subject.start(), 0
        return self._session

    @property
    def has_session(self) -> bool:
        return self._session is not None

    @property
    def model(self) -> Model:
        if self.subject.model is None:
            raise TypeError("This check must be declared with model=True.")
        return self.subject.model

    @property
    def view(self) -> View:
        return self.session.watch(lambda view: True)

    def discard_session(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()

    # Acting

    def mark(self) -> None:
        self._mark = max((item.id for item in self.view.items), default=0)

    def begin(self, script: str, images: Sequence[Image] = ()) -> None:
        self.mark()
        self.session.send(script, images=images)

    def finish(self, *outcomes: Outcome) -> Turn:
        """Wait for the session to rest after turns with these outcomes; by default, one that completed."""
        expected = list(outcomes or ["completed"])
        self.wait(
            "the turn to end", lambda view: len(self.items(Turn, view)) >= len(expected) and view.state in AT_REST
        )
        turns = self.items(Turn)
        self.expect([turn.outcome for turn in turns] == expected, f"turns that end as {expected}")
        return turns[-1]

    def turn(self, script: str, images: Sequence[Image] = ()) -> Turn:
        self.begin(script, images)
        return self.finish()

    def request(self) -> Request:
        """Wait until the agent asks for something."""

        def open_requests(view: View) -> list[Request]:
            return [request for request in self.items(Request, view) if request.status == "open"]

        view = self.wait("a request", lambda view: open_requests(view) and view.state == "requires_action")
        return open_requests(view)[0]

    def allow(self) -> Request:
        request = self.request()
        self.session.answer(request.id, Answer("once"))
        return request

    def hold_mid_answer(self) -> None:
        """Begin a turn that says "partial " and then stalls."""
        self.begin(f"[[say partial ]]{f'[[gate {unique()}]]' if self.subject.model else '[[sleep 600]]'}[[say rest]]")
        self.wait_for_words("partial")

    # Observing

    def items(self, kind: type[Kind], view: View | None = None) -> list[Kind]:
        return [item for item in (view or self.view).items if item.id > self._mark and isinstance(item, kind)]

    def one(self, kind: type[Kind]) -> Kind:
        found = self.items(kind)
        self.expect(len(found) == 1, f"one {kind.__name__} item, not {len(found)}")
        return found[0]

    def words(self, view: View | None = None) -> str:
        return "".join(item.text for item in self.items(Assistant, view))

    def wait_for_words(self, text: str) -> None:
        self.wait(f"the answer to reach {text!r}", lambda view: text in self.words(view))

    def wait(self, what: str, condition: Callable[[View], object]) -> View:
        met: object = False

        def holds(view: View) -> object:
            nonlocal met
            return (met := condition(view))  # kept, since a condition that looks outside the view may not hold twice

        view = self.session.watch(holds)
        self.expect(met, what)
        return view

    def expect(self, condition: object, what: str) -> None:
        if not condition:
            view = self.view
            items = "".join(f"\n  {_gist(item)}" for item in view.items if item.id > self._mark)
            raise Nonconformity(f"Expected {what}. The session is {view.state}, with:{items}")

    def expect_refusal(self, action: Callable[[], object], what: str) -> None:
        try:
            action()
        except Refused as refusal:
            self.expect(str(refusal), f"a reason for refusing {what}")
        else:
            self.expect(False, f"{what} to be refused")

    def expect_usable(self) -> None:
        word = unique()
        self.turn(f"[[say {word}]]")
        self.expect(self.words() == word and self.view.state == "idle", "the next prompt to be answered as usual")

    def expect_tidy(self) -> None:
        """Hold what must be true after every check."""
        agreed = False  # once is enough: a turn's changes are counted after its end, and may come between two looks

        def agrees(view: View) -> bool:
            nonlocal agreed
            agreed = agreed or list(view.items) == list(self.session.stored_items())
            return agreed

        view = self.wait("the live timeline to equal the stored one", agrees)
        self.expect(not view.unknown_records, f"no unknown records, not {view.unknown_records}")
        self.expect(all(getattr(item, "status", "") != "open" for item in view.items), "no item to be left open")


@dataclass(frozen=True)
class Check:
    body: Callable[[Trial], None]
    needs: tuple[str, ...]
    """Capabilities that the harness must declare."""
    unless: str | None
    """A capability that it must not."""
    model: bool
    """Whether there must be a scripted model behind the agent."""

    @property
    def name(self) -> str:
        return self.body.__name__

    def applies(self, harness: Harness, has_model: bool) -> bool:
        declared = harness.capabilities
        if self.unless and getattr(declared, self.unless):
            return False
        return all(getattr(declared, name) for name in self.needs) and (has_model or not self.model)

    def run(self, trial: Trial) -> None:
        try:
            self.body(trial)
            if trial.has_session:
                trial.expect_tidy()
        except BaseException:
            trial.discard_session()  # so that one fault fails one check
            raise


class Checks(list[Check]):
    def add(
        self, *needs: str, unless: str | None = None, model: bool = False
    ) -> Callable[[Callable[[Trial], None]], None]:
        """Return a decorator that adds a function to the list."""
        return lambda body: self.append(Check(body, needs, unless, model))
