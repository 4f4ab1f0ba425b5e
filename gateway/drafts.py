"""Passes edits to the drafts actor, and each new revision to the clients that watch that draft."""

import hashlib
import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from actors.drafts.messages import DRAFTS, Draft, DraftContent, DraftEdit, EditDraft, ReadDraft
from bus.messages import Refusal
from gateway.client import Client
from gateway.shapes import Refused
from wrappers.prompt import Prompt

if TYPE_CHECKING:
    from gateway.services import Services

log = logging.getLogger(__name__)


class Drafts:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._watchers: dict[str, dict[Client, Callable[[], None]]] = {}
        """For each key, its clients and what brings each up to date."""

    async def read(self, key: str) -> Draft:
        return await self._services.ask_host(None, DRAFTS, ReadDraft(key))

    async def edit(self, key: str, edit: DraftEdit) -> Draft:
        draft = await self._services.ask_host(None, DRAFTS, EditDraft(key, edit))
        for client, refresh in self._watchers.get(key, {}).items():
            if client.has_room(otherwise=refresh):
                client.say(draft)
        return draft

    async def take_out(self, key: str, session: str, sent: Prompt) -> None:
        """Remove what was sent, and keep what was typed since. The prompt is on its way whatever happens here."""
        once = hashlib.blake2b(f"{session} {sent.id}".encode(), digest_size=8).hexdigest()
        try:
            await self.edit(key, DraftEdit(once, DraftContent(sent.text, sent.attachments), DraftContent()))
        except Refusal as refusal:
            log.warning("a sent prompt stays in the draft %s: %s", key, refusal.reason)

    def watch(self, client: Client, key: str) -> None:
        self._watchers.setdefault(key, {})[client] = partial(self._refresh, client, key)
        self._refresh(client, key)

    def unwatch(self, client: Client, key: str) -> None:
        watchers = self._watchers[key]
        del watchers[client]
        if not watchers:
            del self._watchers[key]

    def _refresh(self, client: Client, key: str) -> None:
        node = self._services.node

        def say(done: Future[Draft]) -> None:
            try:
                draft = done.result()
            except Refusal as refusal:
                return client.say(Refused(refusal.code, refusal.reason))
            if (refresh := self._watchers.get(key, {}).get(client)) and client.has_room(otherwise=refresh):
                client.say(draft)
            return None

        asked = node.ask(self._services.address, node.address(DRAFTS), ReadDraft(key))
        asked.add_done_callback(partial(node.on_loop, say))
