"""Routes for Web Push. Each concerns the caller's own login."""

from bus.messages import Refusal
from gateway.access import Caller
from gateway.push.announcer import notes_of, tell_push
from gateway.push.messages import PUSH, PushStatus, ReadPush, StartPush, StopPush, Subscription, TryPush
from gateway.routing import route
from gateway.services import Services


@route("GET", "/push")
async def push_status(services: Services, caller: Caller) -> PushStatus:
    """Give the key to subscribe with, and this login's subscription."""
    return await services.ask_host(None, PUSH, ReadPush(_login_of(caller)))


@route("PUT", "/push")
async def subscribe(services: Services, caller: Caller, body: Subscription) -> PushStatus:
    """Have each new inbox entry pushed to this endpoint, for as long as this login lasts."""
    inbox = notes_of(services.directory.newest())
    return await services.ask_host(None, PUSH, StartPush(_login_of(caller), body, inbox))


@route("DELETE", "/push")
async def unsubscribe(services: Services, caller: Caller) -> PushStatus:
    """End this login's subscription."""
    tell_push(services, StopPush(_login_of(caller)))
    return await push_status(services, caller)


@route("POST", "/push/test")
async def send_test(services: Services, caller: Caller) -> PushStatus:
    """Send this login a test notification."""
    return await services.ask_host(None, PUSH, TryPush(_login_of(caller)))


def _login_of(caller: Caller) -> str:
    if caller.login is None:
        raise Refusal("bad_request", "A subscription belongs to a login, and the local socket has none.")
    return caller.login.id
