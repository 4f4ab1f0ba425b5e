"""Keeps a session's timeline in step with a revert that the agent's server stages.

The turns are hidden at once, as by a rewind. So when the next prompt commits the revert, nothing is left to do.
"""

from actors.branching.rewind import Rewinder
from actors.branching.shapes import Context
from actors.journal.messages import HideItems, RevealItems
from actors.keeper.messages import KEEPER, PATIENCE, Place, RevertKept, RevertSession
from actors.keeper.shapes import Staged
from actors.machine import Machine
from actors.session.conversation import first_words
from actors.session.driver import Driver
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.service import KeptPrompt
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Notice

NAMED_CHARACTERS = 80


def revert(actor: Actor, driver: Driver, machine: Machine, wanted: RevertSession) -> None:
    """The session waits for the keeper, so that no prompt comes between the server's change and its own."""
    rewinder, record, timeline = Rewinder(driver, machine), driver.conversation.record, driver.conversation.timeline
    rewinder.require_rest()
    driver.history.take_over()
    conversation, prompt = timeline.facts.conversation, wanted.before
    if conversation is None:
        raise Refusal("conflict", "The agent has stored no conversation yet.")
    cut = prompt and _cut(driver, prompt, wanted.previous)
    place = Place(record.harness, record.cwd, conversation)
    actor.call(actor.node.address(KEEPER), RevertKept(place, prompt.id if prompt else None), PATIENCE)
    if record.staged:
        rewinder.move(record.staged.context, RevealItems(record.staged.number))
        record.staged = None
    if prompt and cut:
        turns_left, first_item = cut
        record.rewinds.made += 1
        tip = Anchor(conversation, prompt.after) if prompt.after else None
        left = rewinder.move(Context(conversation, tip, turns_left), HideItems(record.rewinds.made, first_item))
        record.staged = Staged(record.rewinds.made, turns_left, left)
    rewinder.wait_for_the_person()
    text = (
        f"Reverted to before “{first_words(prompt.text, NAMED_CHARACTERS)}”."
        if prompt
        else "The revert was taken back."
    )
    timeline.add(Notice("reverted" if prompt else "unreverted", text))


def _cut(driver: Driver, prompt: KeptPrompt, previous: int | None) -> tuple[int, int] | None:
    """Return how many turns stay, and the first item that goes.

    Turns are found by time, since a copy of a conversation gives its messages new ids.
    """
    first_item = 1
    for heading in driver.chronicle.turns():
        turn = heading.turn
        if turn.time >= prompt.time:
            opening = driver.chronicle.item(turn.first_item or first_item)
            if opening and previous is not None and opening.time <= previous < prompt.time:
                raise Refusal("no_anchor", f"That prompt was steered into turn {turn.number}. Choose the turn's first.")
            return turn.number - 1, turn.first_item or first_item
        first_item = turn.id + 1
    return None  # it was sent outside Outrider, after the last of our turns
