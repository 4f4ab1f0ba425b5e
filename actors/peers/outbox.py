"""Sends a session's messages until each is taken or refused, in order for each recipient.

A message is in the sender's record before its first attempt, and the recipient knows a repeat. So it arrives once.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from actors.clock import now
from actors.peers.messages import DeliverMessage, Posted, Receipt
from actors.peers.shapes import Outgoing
from actors.relay import PASSING, relay
from actors.session.messages import session_address
from actors.session.notifications import Notifier, Notify
from actors.session.record import Record
from bus.actor import Actor
from bus.codec import Envelope
from bus.messages import Refusal

MAX_WAITING = 50
PATIENCE = 10.0
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 30.0
KEPT_MS = 24 * 3_600_000


class Outbox:
    def __init__(self, actor: Actor, record: Record, notifier: Notifier, settle: Callable[[], object]) -> None:
        self._actor, self._notifier, self._settle = actor, notifier, settle
        self._waiting = record.peering.outbox
        self.under_way: set[str] = set()
        """The recipients for which an attempt is out, or a pause runs."""
        self._callers: dict[Outgoing, Envelope] = {}
        self._away: set[str] = set()  # the recipients for which the last attempt failed

    def post(self, outgoing: Outgoing) -> Posted:
        """Unless earlier messages are stuck, the ask in hand is deferred, and gets the first attempt's outcome."""
        if len(self._waiting) >= MAX_WAITING:
            raise Refusal("queue_full", f"{MAX_WAITING} of your messages already wait for hosts that are away.")
        if all(each.message.id != outgoing.message.id for each in self._waiting):
            self._waiting.append(outgoing)
            self._settle()
            if outgoing.session not in self._away:
                self._callers[outgoing] = self._actor.defer()
        return "waiting"

    def drop_for_peer(self, session: str) -> None:
        for each in list(self._waiting):
            if (each.session, each.message.sender.relation) == (session, "peer"):
                self._waiting.remove(each)
                if caller := self._callers.pop(each, None):
                    self._actor.node.refuse(caller, Refusal("not_linked", "The link has just been ended."))

    def advance(self) -> None:
        """Call this once the record is saved."""
        for outgoing in self._waiting:
            if outgoing.session not in self.under_way:
                self._attempt(outgoing)

    def _attempt(self, outgoing: Outgoing) -> None:
        actor, to = self._actor, session_address(outgoing.host, outgoing.session)
        self.under_way.add(outgoing.session)
        sending = relay(actor.node, actor.address, to, DeliverMessage(outgoing.message), PATIENCE)
        attempt = asyncio.run_coroutine_threadsafe(sending, actor.node.loop)
        attempt.add_done_callback(lambda done: actor.soon(partial(self._attempted, outgoing, done)))

    def _attempted(self, outgoing: Outgoing, done: Future[Receipt]) -> None:
        error, waited = done.exception(), now() - outgoing.posted
        if isinstance(error, Refusal) and error.code in PASSING and waited < KEPT_MS:
            pause = min(max(waited / 2000, FIRST_PAUSE), LONGEST_PAUSE)
            self._actor.later(pause, partial(self._go_on, outgoing.session))
            self._away.add(outgoing.session)
            for each in [each for each in self._callers if each.session == outgoing.session]:
                self._actor.node.reply(self._callers.pop(each), "waiting")
            return
        self._away.discard(outgoing.session)
        caller = self._callers.pop(outgoing, None)
        if outgoing in self._waiting:
            self._waiting.remove(outgoing)
        if error and not caller:
            text = f"Your message to the session {outgoing.session} could not be delivered. {error}"
            failure = Notify(f"undelivered {outgoing.message.id}", f"{text}\n> {outgoing.message.text[:200]}")
            self._notifier.add(failure, regardless=True)
        self._go_on(outgoing.session)
        if caller:
            self._actor.answer(caller, done)

    def _go_on(self, session: str) -> None:
        self.under_way.remove(session)
        self._settle()
