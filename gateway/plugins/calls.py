"""Every call that a plugin may make, from its server, its frames or its module."""

import secrets
from hashlib import sha256
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta

from actors.peers.shapes import MessageText
from actors.plugins.news import Level, NoticeText, PluginNotice, PluginPublished, PluginReport
from actors.plugins.values import portable
from actors.session.messages import ReadPage, Send
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.access import Caller
from gateway.monitoring.audit import Deed
from gateway.plugins import storage
from gateway.plugins.board import Rate
from gateway.plugins.serving import MAX_MESSAGE, MAX_REPLY, check_declared
from gateway.plugins.table import PluginCall, method, perform
from gateway.routes.sessions import PageQuery
from gateway.services import Services
from gateway.shapes import Body, Name
from gateway.site import DEFAULT_PORTS, Site
from wrappers.plugin.contributions import Value
from wrappers.prompt import Identifier, Prompt

STORAGE = Rate("calls on its storage", 300, 10)
READS = Rate("calls that read sessions", 50, 10)
PROMPTS = Rate("prompts", 20, 60)
NOTICES = Rate("notices", 10, 60)
MESSAGES = Rate("messages", 200, 10)
REPORTS = Rate("reports", 100, 10)


class Nothing(Body, frozen=True):
    pass


class Key(Body, frozen=True):
    key: Name


class Entry(Key, frozen=True):
    value: Any


class Listing(Body, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=500)] = 100


class Reading(PageQuery, frozen=True, kw_only=True):
    session: Name


class Prompting(Body, frozen=True):
    session: Name
    text: MessageText
    id: Identifier | None = None


class Noticing(Body, frozen=True):
    text: NoticeText
    level: Level = "info"


class Publishing(Body, frozen=True):
    name: Name
    data: Any = None


class Announcing(Body, frozen=True):
    url: Name | None


async def answer(services: Services, plugin: str, name: str, params: object, page: Caller | None = None) -> Any:
    call = PluginCall(services, services.plugins.find_enabled(plugin), page)
    result = await perform(call, name, params)
    return result if page else portable(result, MAX_REPLY)


@method("settings.get", "settings")
async def get_settings(call: PluginCall, params: Nothing) -> dict[str, Value]:
    return call.plugin.public_settings if call.page else call.plugin.settings


@method("storage.keys", "storage", rate=STORAGE)
async def list_keys(call: PluginCall, params: Nothing) -> list[str]:
    return sorted(await storage.read(call.services.plugins.storage(call.id)))


@method("storage.get", "storage", rate=STORAGE)
async def get_value(call: PluginCall, params: Key) -> Any:
    return (await storage.read(call.services.plugins.storage(call.id))).get(params.key)


@method("storage.set", "storage", rate=STORAGE)
async def set_value(call: PluginCall, params: Entry) -> None:
    await storage.put(call.services.plugins.storage(call.id), params.key, portable(params.value, storage.MAX_STORED))


@method("storage.delete", "storage", rate=STORAGE)
async def delete_value(call: PluginCall, params: Key) -> None:
    await storage.put(call.services.plugins.storage(call.id), params.key, None)


@method("sessions.list", "sessions.read", rate=READS)
async def list_sessions(call: PluginCall, params: Listing) -> list[Session]:
    await call.services.directory.filled.wait()
    return call.services.directory.newest(params.limit)


@method("sessions.read", "sessions.read", rate=READS)
async def read_timeline(call: PluginCall, params: Reading) -> Any:
    page = ReadPage(params.limit, params.before, params.after)
    return msgspec.json.decode(await call.services.ask_session(await _session(call, params.session), page))


@method("sessions.prompt", "sessions.prompt", rate=PROMPTS)
async def send_prompt(call: PluginCall, params: Prompting) -> None:
    session = await _session(call, params.session)
    if session.mode != "chat":
        raise Refusal("wrong_mode", "That session runs in a terminal, which takes no prompts from plugins.")
    own_id = sha256(f"{call.id} {params.id or secrets.token_hex()}".encode()).hexdigest()[:32]
    prompt = Prompt(own_id, params.text, by_outrider=True, plugin=call.id)
    await call.services.update_session(session.host, session.id, Send(prompt))
    deed = Deed("plugin_prompt", {"plugin": call.id})
    deed.caller, deed.given["session"] = call.page or Caller(), session
    call.services.audit.record(deed, repeats=True)


@method("notices.show", "notices", rate=NOTICES)
async def show_notice(call: PluginCall, params: Noticing) -> None:
    call.services.plugin_board.say(PluginNotice(call.id, call.services.node.name, params.text, params.level))


@method("messages.publish", None, rate=MESSAGES)
async def publish_message(call: PluginCall, params: Publishing) -> None:
    check_declared(call.plugin, "message", params.name, call.plugin.manifest.contributes.messages)
    data = portable(params.data, MAX_MESSAGE)
    call.services.plugin_board.say(PluginPublished(call.id, call.services.node.name, params.name, data))


@method("status.set", None, server_only=True, rate=REPORTS)
async def set_status(call: PluginCall, params: PluginReport) -> None:
    call.services.plugin_board.report(call.id, params)


@method("address.get", "address", server_only=True)
async def get_address(call: PluginCall, params: Nothing) -> dict[str, object]:
    direct = call.services.gatekeeper.direct
    parts = urlsplit(direct.origin)
    return {"url": direct.origin, "host": direct.name, "port": parts.port or DEFAULT_PORTS[parts.scheme]}


@method("address.announce", "address", server_only=True, rate=REPORTS)
async def announce_address(call: PluginCall, params: Announcing) -> str | None:
    """Return where the page then is. None withdraws the address."""
    gatekeeper = call.services.gatekeeper
    if params.url is None:
        gatekeeper.announced.pop(call.id, None)
        return None
    try:
        site = Site.parse(params.url)
    except ValueError as error:
        raise Refusal("bad_request", f"The address is unusable: {error}.") from None
    if site.prefix:
        raise Refusal("bad_request", "An announced address has no path.")
    gatekeeper.announced[call.id] = Site(site.origin, gatekeeper.site.prefix)
    return str(gatekeeper.announced[call.id])


async def _session(call: PluginCall, session_id: str) -> Session:
    """By its whole id, so that a plugin that may only prompt cannot find sessions by guessing."""
    await call.services.directory.filled.wait()
    if session := call.services.directory.get(session_id):
        return session
    raise Refusal("not_found", f"There is no session with the id {session_id!r}.")
