"""A harness's own server, which the keeper runs: how to launch it, call it and read it. Nothing here does I/O."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from wrappers.effects import HttpListen
from wrappers.harness import Launch
from wrappers.timeline.items import Diff, Step

Found = TypeVar("Found")


class Call(NamedTuple):
    """A request, and the type as which its JSON answer is read."""

    method: str
    path: str
    answer: Any = Any
    body: Any = None


Exchange = Generator[Call, Any, Found]
"""Yields each call, is sent its answer, and returns what it has found."""


class Unservable(Exception):
    """The service cannot do this, for a reason that is fit to show."""


class KeptPrompt(Struct, frozen=True):
    """A prompt as the agent has stored it. ``text`` is its start, and ``files`` are those that its answer changed."""

    id: str
    text: str
    time: int
    files: tuple[str, ...]
    after: str | None  # the place just before it, as an anchor names it


class StagedRevert(Struct, frozen=True):
    """The files are as before ``prompt``, by these ``diffs``. The next prompt deletes that one and all after it."""

    prompt: str
    diffs: tuple[Diff, ...]


class ChildConversation(Struct, frozen=True):
    """A sub-agent's."""

    conversation: str
    title: str


class PendingQuestion(Struct, frozen=True):
    text: str
    options: tuple[str, ...]


class KeptConversation(Struct, frozen=True):
    """``prompts`` are the latest, the oldest first."""

    prompts: tuple[KeptPrompt, ...]
    staged: StagedRevert | None
    children: tuple[ChildConversation, ...]
    todos: tuple[Step, ...]
    questions: tuple[PendingQuestion, ...]


class KeptTerminal(Struct, frozen=True):
    id: str
    title: str
    folder: str


class Service(ABC):
    """A terminal's WebSocket carries text frames, starts with its recent output, and closes normally at its end."""

    memory_mb: int
    """About what it takes at rest."""
    terminal_events: HttpListen
    """The event stream, with the events that say that terminals have come or gone."""

    @abstractmethod
    def launch(self, port: int, password: str, environment: Mapping[str, str]) -> Launch:
        """It must listen on loopback only, and keep the password from whatever it starts."""

    @abstractmethod
    def read(self, conversation: str) -> Exchange[KeptConversation]: ...

    @abstractmethod
    def diffs(self, conversation: str, prompt: str) -> Exchange[list[Diff]]: ...

    @abstractmethod
    def fork(self, conversation: str, before: str | None) -> Exchange[str]:
        """Return the id of the copy."""

    @abstractmethod
    def revert(self, conversation: str, before: str) -> Exchange[None]: ...

    @abstractmethod
    def unrevert(self, conversation: str) -> Exchange[None]: ...

    @abstractmethod
    def configuration(self, folder: str) -> Exchange[dict[str, Any]]:
        """Without the settings that hold credentials."""

    @abstractmethod
    def terminals(self, folder: str) -> Exchange[list[KeptTerminal]]: ...

    @abstractmethod
    def open_terminal(self, folder: str) -> Exchange[KeptTerminal]: ...

    @abstractmethod
    def resize_terminal(self, terminal: KeptTerminal, columns: int, rows: int) -> Exchange[None]: ...

    @abstractmethod
    def close_terminal(self, terminal: KeptTerminal) -> Exchange[None]: ...

    @abstractmethod
    def terminal_socket(self, terminal: KeptTerminal) -> str:
        """Return the path of its WebSocket."""
