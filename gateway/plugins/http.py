"""Carries an HTTP request to a plugin's server. Of the headers, only the content type passes, in either direction."""

from base64 import b64encode
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta
from starlette.requests import Request
from starlette.responses import Response

from actors.plugins.shelf import Installed
from bus.messages import Refusal
from gateway.plugins.serving import ask_server
from gateway.routing import read_body
from gateway.services import Services
from gateway.shapes import Body

MAX_BODY = 512 << 10
JSON, TEXT = "application/json", "text/plain"
INERT_TYPES = frozenset({JSON, TEXT, "text/csv", "image/png", "image/jpeg", "image/gif", "image/webp"})
"""Anything else is a download: the page's policy would run a script from our origin, even one that is sandboxed."""
HEADERS = {"content-security-policy": "sandbox; default-src 'none'", "cache-control": "no-store"}
NO_CONTENT = (204, 205)


class Answer(Body, frozen=True):
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    type: str | None = None
    json: Any = UNSET
    text: str = ""
    base64: bytes = b""


async def forward(services: Services, plugin: Installed, host: str | None, path: str, request: Request) -> Response:
    route, parts = _declared(plugin, request.method, path)
    asked = {
        "method": request.method,
        "route": route,
        "path": path,
        "parts": parts,
        "query": {name: value for name, value in request.query_params.items() if name != "host"},
        "type": request.headers.get("content-type"),
        **_carried(await read_body(request, MAX_BODY)),
    }
    try:
        answer = msgspec.convert(await ask_server(services, plugin, host, "routes.handle", asked), Answer)
    except msgspec.ValidationError as error:
        raise Refusal("bad_reply", f"{plugin.manifest.id} answered wrongly: {str(error)[:300]}") from None
    if answer.status == 401 or 300 <= answer.status < 400:
        raise Refusal("bad_reply", f"A plugin may neither redirect nor ask for a login, as with {answer.status}.")
    return _response(answer)


def _declared(plugin: Installed, method: str, path: str) -> tuple[str, dict[str, str]]:
    """Return the route's path as declared, and what stands in the place of each ``{name}`` in it."""
    given = path.split("/")
    for route in plugin.manifest.contributes.routes:
        if route.method == method and len(wanted := route.path.split("/")) == len(given):
            pairs = list(zip(wanted, given, strict=True))
            if all(own == part or (own.startswith("{") and part) for own, part in pairs):
                return route.path, {own.strip("{}"): part for own, part in pairs if own.startswith("{")}
    raise Refusal("not_found", f"{plugin.manifest.id} declares no route {method} {path[:200]!r}.")


def _carried(body: bytearray) -> dict[str, str]:
    try:
        return {"text": body.decode()}
    except UnicodeDecodeError:
        return {"base64": b64encode(body).decode()}


def _response(answer: Answer) -> Response:
    if answer.status in NO_CONTENT:
        return Response(None, answer.status, HEADERS)
    if answer.json is UNSET:
        body, kind = answer.base64 or answer.text.encode(), (answer.type or TEXT).partition(";")[0]
    else:
        body, kind = msgspec.json.encode(answer.json), JSON
    if kind in INERT_TYPES:
        return Response(body, answer.status, HEADERS, kind)
    return Response(body, answer.status, HEADERS | {"content-disposition": "attachment"}, "application/octet-stream")
