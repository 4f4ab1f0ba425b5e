"""Makes batches of a session's waiting notifications, and says when one may go."""

import secrets
from typing import TYPE_CHECKING

from msgspec.structs import replace

from actors.session.labels import labelled
from actors.session.notification_state import PendingNotifications, Until, Waiting
from actors.session.steers import Undelivered
from wrappers.prompt import Prompt
from wrappers.timeline.items import User

if TYPE_CHECKING:
    from actors.session.conversation import Conversation

BATCH_LENGTH = 100_000
"""Characters, after which a batch takes no further notification."""


class Batches:
    def __init__(self, conversation: "Conversation") -> None:
        self._conversation = conversation
        self._record, self._timeline = conversation.record, conversation.timeline
        self._state = self._record.notifications

    def until(self) -> Until | None:
        conversation, facts = self._conversation, self._timeline.facts
        if not self._state.waiting:
            return None
        if self._state.held or self._record.mode != "chat" or self._timeline.state.failure:
            return "prompt"
        if conversation.held_because():
            return "turn_end"
        if self._timeline.in_turn and facts.capabilities.steer and not facts.reviewing:
            return "tool_call"
        return "turn_end" if conversation.has_turn() or conversation.next_up() else "batch"

    def pending(self) -> PendingNotifications | None:
        waiting, until = self._state.waiting, self.until()
        return PendingNotifications(len(waiting), waiting[0].preview, until) if until else None

    def take(self) -> Prompt:
        texts, length = [], 0
        while self._state.waiting and length < BATCH_LENGTH:
            prompt = self._conversation.prompt(self._state.waiting.pop(0).id)
            assert prompt
            texts.append(prompt.text)
            length += len(prompt.text)
        self._state.told = False
        return Prompt(secrets.token_hex(8), "\n\n".join(texts), by_outrider=True, notification=True)

    def put_back(self, batch: Prompt) -> None:
        self._state.waiting.insert(0, Waiting.of(batch))

    def carry_with(self, prompt: Prompt) -> str | None:
        """Return what goes ahead of the text of a prompt that starts a turn."""
        stands_alone = prompt.notification or prompt.sender or prompt.review or prompt.text.lstrip().startswith("/")
        if not self._state.waiting or self._record.mode != "chat" or stands_alone:
            return None
        batch = self.take()
        self._conversation.unsaved_prompts[batch.id] = batch
        self._timeline.add(item := User(batch.text, batch.id, steered=True, by_outrider=True))
        self._state.carried = prompt.id, replace(item, text="")
        return labelled(batch)

    def take_back_from(self, prompt_id: str, delivery: Undelivered) -> None:
        """The notifications that went with a prompt share its fate."""
        if self._state.carried and self._state.carried[0] == prompt_id:
            self._conversation.hand_back(self._state.carried[1], delivery)
            self._state.carried = None
