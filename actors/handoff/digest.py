"""Boils a timeline down to a text of bounded size, in one pass and without a model."""

from collections import deque

from actors.session.labels import without_mentions
from wrappers.timeline.items import Assistant, Item, Message, Plan, Request, Tool, User

FIRST_REQUEST, PLAN, FILES, LATEST = 8_000, 4_000, 4_000, 24_000
"""The characters that each part may take."""
MESSAGE, LINE = 4_000, 200
CALLS_IN_A_ROW = 10


class Digest:
    """Tool output never enters it: it is bulky, and may repeat a secret answer."""

    def __init__(self) -> None:
        self.first_request = ""
        self._plan = Plan()
        self._files: dict[str, None] = {}
        self._files_size = 0
        self._files_left_out = False
        self._latest: deque[str] = deque()
        self._latest_size = 0
        self._left_out = 0
        self._calls: deque[Tool] = deque(maxlen=CALLS_IN_A_ROW)
        self._call_count = 0

    def take(self, item: Item) -> None:
        if isinstance(item, Tool) and item.status == "done":
            for diff in item.diffs:
                self._touch(_clip(diff.path, LINE))
        if item.parent is not None:
            return
        match item:
            case User(delivery="sent" | "unknown") if item.sender or item.by_outrider:
                self._say(f"{'Another agent' if item.sender else 'Outrider'} (not the person): {item.text}")
            case User(delivery="sent" | "unknown") if not self.first_request:
                self.first_request = _clip(_request(item), FIRST_REQUEST)
            case User(delivery="sent" | "unknown"):
                self._say(f"Person: {_request(item)}")
            case Assistant() if item.text.strip():
                self._say(f"Agent{' (cut short)' * (item.status != 'done')}: {item.text}")
            case Message():
                self._say("\n".join([f"Agent: {item.text}", *item.files]))
            case Request() if said := _settlement(item):
                self._say(said)
            case Plan():
                self._plan = Plan(item.text or self._plan.text, item.steps or self._plan.steps)
            case Tool():
                self._calls.append(item)
                self._call_count += 1

    def text(self) -> str:
        self._end_calls()
        steps = (f"- [{step.status}] {step.text}" for step in self._plan.steps)
        left_out = [
            *[f"{self._left_out} earlier entries of the conversation"] * bool(self._left_out),
            *["files that were edited earlier"] * self._files_left_out,
            "tool output, reasoning, the talk of sub-agents, secret answers, and the content of images and attachments",
        ]
        parts = {
            "First request": self.first_request,
            "Latest plan": _clip("\n".join([self._plan.text, *steps]).strip(), PLAN),
            "Files edited with the agent's tools": "\n".join(self._files),
            "Latest turns": "\n\n".join(self._latest),
            "Left out": "; ".join(left_out) + ".",
        }
        whole = "\n\n".join(f"## {title}\n\n{body}" for title, body in parts.items() if body)
        return without_mentions(whole)

    def _touch(self, path: str) -> None:
        if path in self._files:
            del self._files[path]
        else:
            self._files_size += len(path) + 1
        self._files[path] = None
        while self._files_size > FILES:
            del self._files[oldest := next(iter(self._files))]
            self._files_size -= len(oldest) + 1
            self._files_left_out = True

    def _say(self, entry: str) -> None:
        self._end_calls()
        self._keep(_clip(entry, MESSAGE))

    def _end_calls(self) -> None:
        """A long run of calls is one short entry, so that it cannot crowd out what was said."""
        if self._calls:
            lines = [f"- {_clip(f'{call.name} {call.title}', LINE)} ({call.status})" for call in self._calls]
            self._keep("\n".join([f"Tool calls (the last {len(lines)} of {self._call_count}):", *lines]))
            self._calls.clear()
            self._call_count = 0

    def _keep(self, entry: str) -> None:
        self._latest.append(entry)
        self._latest_size += len(entry) + 2
        while self._latest_size > LATEST:
            self._latest_size -= len(self._latest.popleft()) + 2
            self._left_out += 1


def _request(item: User) -> str:
    earlier = [f"(This was itself a handoff, from:)\n{item.handoff.digest}\n"] if item.handoff else []
    extras = [*(f"[attached: {each.name}]" for each in item.attachments), *["[image]"] * len(item.images)]
    return "\n".join([*earlier, item.text, *extras]).strip()


def _settlement(request: Request) -> str:
    if request.status == "denied":
        return f"Person refused: {request.title} {_clip(request.text, LINE)}"
    answers = request.answer.answers if request.answer else {}
    return "\n".join(
        f"Agent asked: {question.text}\nPerson answered: {', '.join(answers[question.id])}"
        for question in request.questions
        if question.id in answers and not question.secret
    )


def _clip(text: str, limit: int) -> str:
    """Keep both ends, since a long message tends to open with its subject and close with its point."""
    if len(text) <= limit:
        return text
    half = limit // 2 - 20
    return f"{text[:half]} [{len(text) - 2 * half} characters left out] {text[-half:]}"
