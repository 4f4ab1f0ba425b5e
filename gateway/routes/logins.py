"""Routes for links, cookies and tokens."""

from starlette.requests import Request
from starlette.responses import Response

from gateway.access import Caller
from gateway.routing import json_response, route
from gateway.services import Services
from gateway.shapes import Login, LoginLink, NewToken, Token


@route("POST", "/logins/link")
async def login_link(services: Services) -> LoginLink:
    """Make a link that logs one browser in, within 15 minutes."""
    return LoginLink(services.gatekeeper.login_link())


@route("POST", "/logins")
async def create_token(services: Services, body: NewToken) -> Token:
    """Make a bearer token."""
    return services.gatekeeper.logins.add("token", body.name)


@route("GET", "/logins")
async def list_logins(services: Services) -> list[Login]:
    """List the browsers and tokens that can log in."""
    return list(services.gatekeeper.logins)


@route("DELETE", "/logins/{login}")
async def revoke_login(services: Services, login: str) -> Login:
    """Revoke a login, and close its sockets."""
    revoked = services.gatekeeper.logins.revoke(login)
    for serving, caller in services.sockets.items():
        if caller.login == revoked:
            serving.cancel()
    return revoked


@route("POST", "/logout")
async def logout(services: Services, caller: Caller, request: Request) -> Response:
    """Revoke the caller's own login."""
    if caller.login:
        await revoke_login(services, caller.login.id)
    response = json_response({})
    response.delete_cookie(services.gatekeeper.cookie_name(request))
    return response
