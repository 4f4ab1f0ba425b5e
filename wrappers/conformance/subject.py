"""What the checks need of whoever runs them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from wrappers.harness import Harness
from wrappers.prompt import Image
from wrappers.rules import Rule
from wrappers.timeline.facts import Facts
from wrappers.timeline.items import Answer, Item
from wrappers.timeline.settings import Offer


class Refused(Exception):
    """The host refused an action. The argument is its reason."""


@dataclass(frozen=True)
class View:
    """A session as a client that follows it live has pieced it together."""

    state: str
    items: Sequence[Item]
    facts: Facts
    pid: int | None
    queued: int
    unknown_records: Mapping[str, int]
    appends: Counter[int]  # by item id


class Conversation(Protocol):
    """One session. Its actions raise ``Refused``."""

    def send(self, text: str, *, images: Sequence[Image] = (), steer: bool = False) -> None: ...

    def steer_queued(self, index: int) -> None:
        """Steer the entry at this place in the queue of the last view."""

    def steer_all(self) -> None: ...

    def run_all(self) -> None:
        """Resume a paused queue."""

    def review(self, text: str) -> None:
        """Ask for a review with these instructions."""

    def change_task(self, task: str, verb: str) -> None:
        """``verb`` is ``background`` or ``stop``."""

    def answer(self, request: int, answer: Answer) -> None: ...

    def compact(self) -> None: ...

    def stop(self) -> None: ...

    def close(self) -> None: ...

    def rewind(self, turn: int) -> None:
        """Take the conversation back to just before this turn."""

    def redo(self) -> None: ...

    def fork(self, before_turn: int | None = None) -> "Conversation": ...

    def offers(self) -> Sequence[Offer]: ...

    def configure(self, setting: str, value: str | None) -> None: ...

    def restart(self) -> None: ...

    def rename(self, title: str) -> None: ...

    def rules(self) -> Sequence[Rule]: ...

    def kill_agent(self) -> None:
        """End the agent with SIGKILL, behind the host's back."""

    def watch(self, until: Callable[[View], object]) -> View:
        """Return the first view that satisfies ``until``, or the last one if that takes too long."""

    def stored_items(self) -> Sequence[Item]:
        """Read the timeline afresh."""


class Model(Protocol):
    """A model that follows the ``[[verb argument]]`` steps in a prompt."""

    def open(self, gate: str) -> None:
        """Let responses pass ``[[gate NAME]]``."""

    def before_summary(self, script: str) -> None:
        """Play this script ahead of each compaction's summary."""

    def saw(self, *texts: str) -> bool:
        """Return whether one request held all of these."""

    def was_asked_as(self, text: str, model: str | None, effort: str | None) -> bool:
        """Return whether a request that held this text named that model and, unless it is None, that effort."""

    def times_prompted(self, text: str) -> int:
        """Count the requests that began a turn whose prompt held this."""

    def tokens_per_answer(self) -> int:
        """Return the total that it reported for its last answer."""


class Subject(Protocol):
    """A harness on a running host."""

    @property
    def harness(self) -> Harness: ...

    @property
    def folder(self) -> Path:
        """Where its sessions work."""

    @property
    def environment(self) -> Mapping[str, str]:
        """That of the host on which its agent runs."""

    @property
    def model(self) -> Model | None:
        """None if the agent reads scripts itself, and only pretends to run commands and write files."""

    @property
    def retired_model(self) -> str | None:
        """One that the agent replaces by itself, if it takes no notice of a script's ``[[as MODEL]]``."""

    def start(self) -> Conversation:
        """Start a session, with no prompt."""

    def plan_script(self, plan: str) -> str:
        """Return a script that presents this plan in the agent's own way, after a turn in plan mode."""

    def sub_agent_script(self, script: str) -> str:
        """Return a script that starts a sub-agent in the agent's own way, with this one as its task."""

    def comes_to_store(self, title: str) -> bool:
        """Wait for this title to be in the agent's own store, and return whether it is."""

    def denying(self, command: str) -> AbstractContextManager[None]:
        """Have the person's own configuration of the agent deny this command."""

    def host_killed(self) -> AbstractContextManager[None]:
        """Kill the host with SIGKILL on entry. On exit, start it again and reconnect."""

    def logged_out(self) -> AbstractContextManager["Subject"]:
        """Provide the same harness on a host that has no credentials for it."""
