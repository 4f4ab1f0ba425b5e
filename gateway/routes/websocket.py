"""The WebSocket, over which a client watches sessions and the list of them."""

import asyncio
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from actors.session.messages import session_address
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.access import Caller
from gateway.client import SEND_AT_ONCE, Client
from gateway.plugins.messages import Courier
from gateway.services import Services
from gateway.shapes import (
    ClientFrame,
    ConversationsChanged,
    PluginsChanged,
    Refused,
    SendToPlugin,
    Unwatch,
    Watch,
    WatchConversations,
    WatchDraft,
    WatchPluginNews,
    WatchPlugins,
)
from gateway.socket_routing import socket_route
from gateway.watches import ListWatch, SessionWatch

MAX_WATCHES = 5_000

_decode = msgspec.json.Decoder(ClientFrame).decode


@socket_route("/ws", access="anyone_known", audited=False)
async def serve_socket(services: Services, caller: Caller, socket: WebSocket) -> None:
    client = Client(caller, socket.scope["state"][SEND_AT_ONCE])
    await socket.accept()
    subscriptions = _Subscriptions(services, client)

    async def write() -> None:
        with suppress(WebSocketDisconnect):
            await client.write(socket.send_bytes)

    writer = asyncio.create_task(write())
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            await subscriptions.take(message.get("text") or message.get("bytes") or b"")
    finally:
        writer.cancel()
        subscriptions.end()


class _Subscriptions:
    def __init__(self, services: Services, client: Client) -> None:
        self._services = services
        self._client = client
        self._sessions: dict[str, SessionWatch] = {}
        self._unplaced: dict[str, Watch] = {}  # of sessions whose hosts have yet to report them
        self._drafts: set[str] = set()
        self._list = ListWatch(services.directory, client)
        self._courier = Courier(services, client)

    async def take(self, data: str | bytes) -> None:
        try:
            frame = _decode(data)
        except (ValueError, RecursionError) as error:
            return self._client.say(Refused("bad_request", f"The frame is malformed: {error}"))
        session = frame.session if isinstance(frame, Watch | Unwatch) else None
        try:
            if self._client.caller.agent not in (None, session):
                raise Refusal("forbidden", "An agent may only watch its own session.")
            if isinstance(frame, WatchDraft):
                return self._watch_draft(frame.key)
            if isinstance(frame, WatchConversations):
                self._services.conversations.listeners.add(self._tell_of_conversations)
                return self._tell_of_conversations()
            if isinstance(frame, WatchPlugins):
                self._services.plugin_listeners.add(self._tell_of_plugins)
                return self._tell_of_plugins()
            if isinstance(frame, WatchPluginNews):
                return self._services.plugin_board.clients.add(self._client)
            if isinstance(frame, SendToPlugin):
                return self._courier.send(frame)
            if session is None:
                return self._list.start()
            self._unwatch(session)
            if isinstance(frame, Watch):
                await self._watch(frame)
        except Refusal as refusal:
            self._client.say(Refused(refusal.code, refusal.reason, session))
        return None

    def end(self) -> None:
        self._list.stop()
        self._services.directory.listeners.discard(self._place)
        self._services.plugin_listeners.discard(self._tell_of_plugins)
        self._services.plugin_board.clients.discard(self._client)
        self._services.conversations.listeners.discard(self._tell_of_conversations)
        for key in self._drafts:
            self._services.drafts.unwatch(self._client, key)
        for session in list(self._sessions):
            self._unwatch(session)

    def _tell_of_conversations(self) -> None:
        if self._client.has_room(otherwise=self._tell_of_conversations):
            self._client.say(ConversationsChanged())

    def _tell_of_plugins(self) -> None:
        if self._client.has_room(otherwise=self._tell_of_plugins):
            self._client.say(PluginsChanged())

    async def _watch(self, frame: Watch) -> None:
        if len(self._sessions) + len(self._unplaced) >= MAX_WATCHES:
            raise Refusal("too_many", f"One socket may watch {MAX_WATCHES} sessions.")
        try:
            session = await self._services.conversations.resolve(frame.session)
        except Refusal as refusal:
            if refusal.code == "unreachable":
                self._unplaced[frame.session] = frame
                self._services.directory.listeners.add(self._place)
            raise
        if session.id != frame.session:
            raise Refusal("not_found", f"There is no session with the id {frame.session}.")
        self._follow(session, frame)

    def _place(self, sessions: list[Session], _: bool) -> None:
        for session in sessions:
            if frame := self._unplaced.pop(session.id, None):
                self._follow(session, frame)

    def _follow(self, session: Session, frame: Watch) -> None:
        watches = self._services.watches
        watch = SessionWatch(watches, self._client, session_address(session.host, session.id), frame.cursor)
        self._sessions[session.id] = watch
        watches.add(watch)

    def _watch_draft(self, key: str) -> None:
        if len(self._drafts) >= MAX_WATCHES:
            raise Refusal("too_many", f"One socket may watch {MAX_WATCHES} drafts.")
        self._drafts.add(key)
        self._services.drafts.watch(self._client, key)

    def _unwatch(self, session: str) -> None:
        self._unplaced.pop(session, None)
        if watch := self._sessions.pop(session, None):
            self._services.watches.remove(watch)
