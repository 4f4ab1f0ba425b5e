"""Finds the place just before a turn, and says why a conversation cannot be cut there."""

from typing import NamedTuple

from actors.machine import Machine
from actors.session.chronicle import Chronicle
from actors.session.record import Record
from bus.messages import Refusal
from wrappers.prompt import Attachment
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Turn, User


class Cut(NamedTuple):
    """The first item to leave out, and the agent's context without it."""

    first_item: int
    anchor: Anchor


def require(capability: str, record: Record, machine: Machine, lack: str) -> None:
    """A stopped session may have been saved before its harness declared the capability."""
    harness = machine.harness(record.harness)
    if not any(getattr(each, capability) for each in (harness.capabilities, record.timeline.facts.capabilities)):
        raise Refusal("unsupported", f"{harness.name} {lack}")


def require_chat(record: Record) -> None:
    if record.run and record.mode == "terminal":
        raise Refusal("wrong_mode", "The agent runs in a terminal. Close the session first.")


def require_none_staged(record: Record) -> None:
    if record.staged:
        raise Refusal("conflict", "A revert is staged. Take it back, or commit it with a prompt, first.")


def ended_turn(chronicle: Chronicle, number: int) -> Turn:
    turns = [heading.turn for heading in chronicle.turns()]
    if found := next((turn for turn in turns if turn.number == number), None):
        return found
    known = f"The last that has ended is turn {turns[-1].number}." if turns else "None has ended."
    raise Refusal("not_found", f"This session has no turn {number}. {known}")


def cut_before(number: int, first_item: int | None, anchor: Anchor | None) -> Cut:
    if first_item is None or anchor is None or not anchor.is_fixed:
        raise Refusal(
            "no_anchor",
            f"Where the agent's conversation stood before turn {number} is not known, "
            "as after a terminal or an earlier version of Outrider. Choose a later turn.",
        )
    return Cut(first_item, anchor)


def prompt_id_at(chronicle: Chronicle, cut: Cut) -> str | None:
    """A turn that the agent began by itself has none."""
    item = chronicle.item(cut.first_item)
    return item.prompt_id if isinstance(item, User) else None


def to_hand_back(chronicle: Chronicle, prompt_id: str | None) -> tuple[str, tuple[Attachment, ...]]:
    prompt = chronicle.conversation.prompt(prompt_id) if prompt_id else None
    return (prompt.text, prompt.attachments) if prompt else ("", ())
