"""What the keeper is asked, and what a session is asked about reverts."""

from typing import Any

from msgspec import Struct

from actors.keeper.shapes import KeeperStatus
from actors.session.summary import Session
from bus.messages import Ask
from wrappers.service import KeptConversation, KeptPrompt, KeptTerminal
from wrappers.timeline.items import Diff

KEEPER = "keeper"
PATIENCE = 80.0
"""Seconds for an ask that may have to start the server first."""


class Place(Struct, frozen=True):
    """A conversation of an agent's, and its folder."""

    harness: str
    folder: str
    conversation: str


class ReadKeeper(Ask[KeeperStatus], frozen=True):
    pass


class SwitchKeeper(Ask[KeeperStatus], frozen=True):
    on: bool


class ReadKept(Ask[KeptConversation], frozen=True):
    place: Place


class ReadKeptDiffs(Ask[list[Diff]], frozen=True):
    place: Place
    prompt: str


class ReadKeptConfiguration(Ask[dict[str, Any]], frozen=True):
    harness: str
    folder: str


class ForkKept(Ask[str], frozen=True):
    """Answered with the agent's id of the copy."""

    place: Place
    before: str | None


class RevertKept(Ask[None], frozen=True):
    """Stages a revert to just before a prompt. Without one, it takes the staged revert back."""

    place: Place
    before: str | None


class OpenKeptTerminal(Ask[KeptTerminal], frozen=True):
    harness: str
    folder: str


class CloseKeptTerminal(Ask[None], frozen=True):
    terminal: str


class RevertSession(Ask[Session], frozen=True):
    """``RevertKept`` for a session's own conversation, so that its timeline follows.

    ``previous`` is the time of the prompt before that one.
    """

    before: KeptPrompt | None
    previous: int | None = None
