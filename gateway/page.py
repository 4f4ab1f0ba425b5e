"""Serves the built page, and the link that logs a browser in. The page's files hold no secret, and are public."""

import gzip
from functools import lru_cache
from mimetypes import guess_type
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from bus.messages import Refusal
from gateway.access import Gatekeeper

COOKIE_SECONDS = 400 * 86400  # the most that browsers allow
FOR_EVER = "public, max-age=31536000, immutable"  # files under assets/ are named by their content


def log_in(gatekeeper: Gatekeeper, request: Request) -> Response:
    browser = request.headers.get("user-agent", "")[:200]
    token = gatekeeper.logins.redeem(request.query_params.get("code", ""), browser)
    if token is None:
        return PlainTextResponse("This link was already used, or has expired. `outrider url` prints a new one.\n", 403)
    response = RedirectResponse("./", 303, {"cache-control": "no-store"})
    secure = request.url.is_secure or gatekeeper.url == f"https://{request.headers.get('host')}"
    response.set_cookie(
        gatekeeper.cookie_name(request), token.secret, COOKIE_SECONDS, httponly=True, samesite="strict", secure=secure
    )
    return response


def page_file(folder: Path, request: Request) -> Response:
    """Any path that is not a file is a view of the page."""
    name = request.scope["path"].removeprefix("/")
    if name not in _files(folder, folder.stat().st_mtime_ns if folder.is_dir() else 0):
        if name.startswith("assets/"):
            raise Refusal("not_found", "There is no such file. Reload the page.")
        name = "index.html"
    if not (folder / name).is_file():
        raise Refusal("unavailable", "The page is not built. Run `make page`.")
    content = (folder / name).read_bytes()
    headers = {"cache-control": FOR_EVER if name.startswith("assets/") else "no-cache", "vary": "accept-encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["content-encoding"] = _compress(content), "gzip"
    return Response(content, headers=headers, media_type=guess_type(name)[0])


@lru_cache(1)
def _files(folder: Path, built: int) -> frozenset[str]:
    return frozenset(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@lru_cache(32)
def _compress(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6)
