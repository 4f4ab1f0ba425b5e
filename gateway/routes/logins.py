"""Routes for links, cookies and tokens."""

from starlette.requests import Request
from starlette.responses import Response

from actors.clock import now
from gateway.access import Caller
from gateway.logins import LINK_SECONDS
from gateway.push.announcer import tell_push
from gateway.push.messages import StopPush
from gateway.routing import json_response, route
from gateway.services import Services
from gateway.shapes import ListedLogin, Login, LoginLink, NewToken, Pairing, Token
from gateway.site import is_loopback


@route("POST", "/logins/link")
async def login_link(services: Services) -> LoginLink:
    """Make a link that logs one browser in, within 15 minutes."""
    return LoginLink(services.gatekeeper.login_link())


@route("POST", "/logins/pairing")
async def pairing(services: Services, request: Request) -> Pairing:
    """Make a login link for another device, with its QR code."""
    import segno

    site = services.gatekeeper.site_for_others(request)
    link, created = services.gatekeeper.login_link(site), now()
    rows = ["".join(map(str, row)) for row in segno.make_qr(link).matrix_iter()]
    return Pairing(link, created, created + LINK_SECONDS * 1_000, is_loopback(site.name), rows)


@route("POST", "/logins")
async def create_token(services: Services, body: NewToken) -> Token:
    """Make a bearer token."""
    return services.gatekeeper.logins.add("token", body.name)


@route("GET", "/logins")
async def list_logins(services: Services, caller: Caller) -> list[ListedLogin]:
    """List the browsers and tokens that can log in."""
    connected = {each.login.id for each in services.sockets.values() if each.login}
    return [
        ListedLogin(
            login.id,
            login.kind,
            Caller(login).name,
            login.created,
            now() if login.id in connected else login.used,
            current=caller.login is not None and caller.login.id == login.id,
        )
        for login in services.gatekeeper.logins
    ]


@route("DELETE", "/logins/{login}")
async def revoke_login(services: Services, login: str) -> Login:
    """Revoke a login, close its sockets and end its notifications."""
    revoked = services.gatekeeper.logins.revoke(login)
    tell_push(services, StopPush(revoked.id))
    for serving, caller in services.sockets.items():
        if caller.login and caller.login.id == revoked.id:
            serving.cancel()
    return revoked


@route("POST", "/logout")
async def logout(services: Services, caller: Caller, request: Request) -> Response:
    """Revoke the caller's own login."""
    if caller.login:
        await revoke_login(services, caller.login.id)
    response = json_response({})
    gatekeeper = services.gatekeeper
    response.delete_cookie(gatekeeper.cookie_name(request), gatekeeper.site.root_for(request) or "/")
    return response
