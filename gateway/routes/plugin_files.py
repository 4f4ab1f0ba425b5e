"""Serves a plugin's files to the page and to its frames.

A frame's origin is opaque, so its requests carry no cookie. The path holds a key instead, which fits one login and one
content of one plugin.
"""

import asyncio
from contextlib import suppress
from hmac import compare_digest
from mimetypes import guess_type
from pathlib import Path

from msgspec import Struct
from starlette.responses import FileResponse, Response

from actors.plugins.shelf import Installed
from bus.messages import Refusal
from gateway.access import Caller
from gateway.routing import route
from gateway.services import Services
from gateway.version import PLUGIN_FILES

CLIENT = Path(__file__).parents[1] / "plugins" / "outrider.js"
"""Seems to lie at the top of every plugin's folder."""
SANDBOX = (
    "sandbox allow-scripts; default-src 'self' 'unsafe-inline' data: blob:; connect-src 'none'; frame-src 'none'; "
    "worker-src 'none'; object-src 'none'; form-action 'none'; frame-ancestors 'self'"
)
HEADERS = {
    "access-control-allow-origin": "*",  # to a frame, its own modules and fonts are another origin's
    "cross-origin-resource-policy": "cross-origin",
    "connection-allowlist": "(response-origin); webrtc=block",  # for what a content security policy does not govern
    "x-dns-prefetch-control": "off",
    "referrer-policy": "no-referrer",
    "cache-control": "private, no-cache",
}


class PluginFiles(Struct, frozen=True):
    key: str


@route("GET", "/plugins/{plugin}/files")
async def plugin_files_key(services: Services, caller: Caller, plugin: str) -> PluginFiles:
    """Check that a plugin's files are as consented to, and get a key that lasts while they and this login do."""
    installed = services.plugins.find_enabled(plugin)
    if not (installed.manifest.contributes.frames or installed.module_trusted):
        raise Refusal("not_found", f"The plugin {plugin} has no files for the page.")
    if not caller.login:
        raise Refusal("bad_request", "A key belongs to a login, so ask with a token or from a browser.")
    await asyncio.to_thread(services.plugins.checked_folder, installed)
    return PluginFiles(_key(services, caller.login.id, installed))


@route("GET", "/plugin-files/{plugin}/{key}/{path:path}", access="public")
async def plugin_file(services: Services, plugin: str, key: str, path: str) -> Response:
    """A file of an enabled plugin, in a sandbox. The key stands in for the login."""
    installed = services.plugins.installed.get(plugin)
    fitting = installed and installed.enabled and _key(services, key.partition("-")[0], installed)
    if not (installed and fitting and compare_digest(key.encode(), fitting.encode())):
        raise Refusal("unauthorized", "This key opens no plugin's files. Reload the page.")
    file = CLIENT if path == CLIENT.name else await asyncio.to_thread(_inside, services.plugins.folder(installed), path)
    own_files = services.gatekeeper.site.policy_sources(f"{PLUGIN_FILES}{plugin}/{key}/")
    policies = f"{SANDBOX}, default-src {own_files} 'unsafe-inline' data: blob:"
    kind = guess_type(file)[0] or "application/octet-stream"
    return FileResponse(file, headers={**HEADERS, "content-security-policy": policies}, media_type=kind)


def _key(services: Services, login: str, plugin: Installed) -> str:
    signature = services.gatekeeper.logins.sign(login, f"{plugin.manifest.id} {plugin.digest}")
    return f"{login}-{signature}" if signature else ""


def _inside(folder: Path, path: str) -> Path:
    with suppress(OSError, ValueError):  # a name that no file can have
        file = (folder / path).resolve()
        if file.is_relative_to(folder.resolve()) and file.is_file():
            return file
    raise Refusal("not_found", f"The plugin has no file {path[:200]!r}.")
