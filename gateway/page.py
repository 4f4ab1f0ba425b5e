"""Serves the built page, and the link that logs a browser in. The page's files hold no secret, and are public."""

import gzip
import os
from functools import lru_cache
from mimetypes import types_map
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from bus.messages import Refusal
from gateway.access import Caller
from gateway.monitoring.audit import Deed
from gateway.services import Services
from gateway.site import Site

COOKIE_SECONDS = 400 * 86400  # the most that browsers allow
FOR_EVER = "public, max-age=31536000, immutable"  # files under assets/ are named by their content
NO_STORE = {"cache-control": "no-store"}
PREFETCH_HEADERS = ("sec-purpose", "purpose", "x-purpose", "x-moz")


def log_in(services: Services, request: Request) -> Response:
    gatekeeper = services.gatekeeper
    if any(header in request.headers for header in PREFETCH_HEADERS):
        return PlainTextResponse("This link works once, so it is not for previews.\n", 403, NO_STORE)
    browser = request.headers.get("user-agent", "")[:200]
    token = gatekeeper.logins.redeem(request.query_params.get("code", ""), browser)
    deed = Deed("log_in", {})
    deed.caller = Caller(token.login) if token else None
    services.audit.record(deed, None if token else Refusal("unauthorized", "The link is not valid."))
    if token is None:
        return PlainTextResponse("This link was already used, or has expired. `outrider url` prints a new one.\n", 403)
    response = RedirectResponse("./", 303, NO_STORE)
    response.set_cookie(
        gatekeeper.cookie_name(request),
        token.secret,
        COOKIE_SECONDS,
        path=gatekeeper.site.root_for(request),  # with none, a browser takes the link's folder
        httponly=True,
        samesite="strict",
        secure=gatekeeper.is_secure_for(request),
    )
    return response


def page_file(folder: Path, site: Site, request: Request) -> Response:
    """Any path that is not a file is a view of the page."""
    if not request.scope["path"]:  # the bare prefix, which is outside the cookie's path
        return RedirectResponse(f"{site.prefix}/")
    name = request.scope["path"].removeprefix("/")
    if name not in _files(folder, folder.stat().st_mtime_ns if folder.is_dir() else 0):
        if name.startswith("assets/"):
            raise Refusal("not_found", "There is no such file. Reload the page.")
        name = "index.html"
    if not (folder / name).is_file():
        raise Refusal("unavailable", "The page is not built. Run `make page`.")
    content = (folder / name).read_bytes()
    if name == "index.html":
        root = site.root_for(request) or "../" * (request.scope["raw_path"].count(b"/") - 1) or "./"
        content = content.replace(b'<base href="/">', f'<base href="{root}">'.encode(), 1)
    headers = {"cache-control": FOR_EVER if name.startswith("assets/") else "no-cache", "vary": "accept-encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["content-encoding"] = _compress(content), "gzip"
    return Response(content, headers=headers, media_type=types_map.get(Path(name).suffix))


@lru_cache(1)
def _files(folder: Path, built: int) -> frozenset[str]:
    return frozenset(
        f"{parent}/{name}".removeprefix(f"{folder}/") for parent, _, names in os.walk(folder) for name in names
    )


@lru_cache(32)
def _compress(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6)
