"""The verbs of the queue. Each one refuses before it changes anything."""

import secrets
from collections.abc import Callable

from msgspec.structs import replace

from actors.session.agent import Agent
from actors.session.conversation import Conversation, preview
from actors.session.queue_messages import Edit, Move, QueueEntry, QueueVerb, Remove, RunAll, RunNow, Steer, SteerAll
from actors.session.summary import Queued
from bus.messages import Refusal
from wrappers.prompt import Prompt

Prepare = Callable[[Prompt], None]
"""Refuses unless an agent can take the prompt."""


class Queue:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._entries = conversation.record.queue

    def read(self, entry_id: str | None) -> list[QueueEntry]:
        return [self._in_full(entry) for entry in (self._entries if entry_id is None else [self._find(entry_id)])]

    def apply(self, verb: QueueVerb, agent: Agent | None, prepare: Prepare) -> None:
        match verb:
            case Remove():
                self._entries.remove(self._find(verb.entry))
            case Edit():
                self._edit(self._find(verb.entry), verb.text)
            case Move():
                self._move(self._find(verb.entry), None if verb.after is None else self._find(verb.after))
            case Steer():
                self._steer([self._find(verb.entry)], agent)
            case SteerAll():
                self._steer(list(self._entries), agent)
            case RunNow():
                entry = self._find(verb.entry)
                if reason := self._conversation.held_because():
                    raise Refusal("conflict", reason)
                if self._conversation.is_busy():
                    raise Refusal("conflict", "The agent is busy. Steer the prompt, or move it to the front.")
                self._release([entry], prepare)
            case RunAll():
                self._release(list(self._entries), prepare)

    def _find(self, entry_id: str) -> Queued:
        for entry in self._entries:
            if entry.id == entry_id:
                return entry
        raise Refusal("not_found", f"The prompt {entry_id} is not in the queue. It may have run, or been removed.")

    def _in_full(self, entry: Queued) -> QueueEntry:
        prompt = self._conversation.prompt_of(entry)
        return QueueEntry(
            entry.id, entry.origin, entry.paused, prompt.text, len(prompt.images), prompt.attachments, entry.sender
        )

    def _edit(self, entry: Queued, text: str) -> None:
        if entry.origin != "person":
            raise Refusal("forbidden", "A prompt from another agent or from Outrider cannot be edited.")
        if (review := self._conversation.prompt_of(entry).review) and review.target != "custom":
            raise Refusal("conflict", "This review has no instructions to edit. Remove it, and ask for another.")
        # The original keeps its id, so that sending it again is still known as a repeat.
        prompt = replace(self._conversation.prompt_of(entry), id=secrets.token_hex(8), text=text)
        self._conversation.check(prompt)
        self._conversation.unsaved_prompts[prompt.id] = prompt
        self._entries[self._entries.index(entry)] = replace(entry, preview=preview(prompt), edited_as=prompt.id)

    def _move(self, entry: Queued, anchor: Queued | None) -> None:
        if entry == anchor:
            raise Refusal("bad_request", "A prompt cannot be moved after itself.")
        self._entries.remove(entry)
        self._entries.insert(self._entries.index(anchor) + 1 if anchor else 0, entry)

    def _steer(self, entries: list[Queued], agent: Agent | None) -> None:
        if agent is None or not self._conversation.timeline.in_turn:
            raise Refusal("conflict", "No turn is running, so there is nothing to steer. Run the prompt instead.")
        self._conversation.steer(agent, [self._conversation.prompt_of(entry) for entry in entries])
        for entry in entries:
            self._entries.remove(entry)

    def _release(self, entries: list[Queued], prepare: Prepare) -> None:
        if not entries:
            return
        prepare(self._conversation.prompt_of(entries[0]))
        released = {entry.id for entry in entries}
        self._entries[:] = [replace(each, paused=False) if each.id in released else each for each in self._entries]
        self._conversation.timeline.state.failure = None
        self._conversation.record.peering.unattended.clear()
        self._conversation.see()
