"""Runs ``frpc``, with a configuration that only the person can read."""

import asyncio
import json
import os
from pathlib import Path
from urllib.parse import urlsplit

from .connection import Json, Obstacle
from .keeping import Tunnel, serve

REACH = {
    "https": "Open to the internet. TLS ends on this machine.",
    "behind-proxy": "Open to the internet. TLS ends at the proxy on your server.",
    "plain-http": "Open to the internet over plain HTTP: anyone on the path can take your login.",
}
TROUBLES = {
    "connect to server error: ": "frpc could not log in to the server",
    "start error: ": "The server refused the tunnel",
}
OPENED, CONNECTING = "start proxy success", "try to connect to server"


async def open_tunnel(tunnel: Tunnel) -> None:
    program, settings = tunnel.locate_program("github.com/fatedier/frp/releases"), tunnel.settings
    # frpc reads the file as a Go template. In JSON, only a string can hold its opening braces.
    text = json.dumps(configuration(settings, tunnel.local)).replace("{{", r"\u007b\u007b")
    path, is_open = Path.home() / "frpc.json", False
    os.umask(0o077)
    path.write_text(text)
    try:
        async with tunnel.running(program, "-c", str(path)) as lines:
            async for line in lines:
                path.unlink(missing_ok=True)  # it has been read, and no backup should find the token
                if OPENED in line:
                    await tunnel.opened(settings["url"], REACH[settings["mode"]])
                    is_open = True
                elif trouble := _trouble(line, is_open):
                    await tunnel.closed(trouble)
                    is_open = False
    finally:
        path.unlink(missing_ok=True)
    raise Obstacle(f"frpc has ended. {tunnel.last_words}".strip())


def _trouble(line: str, is_open: bool) -> str | None:
    if is_open and CONNECTING in line:
        return "The link to the server was lost."
    return next((f"{text}: {line.partition(sign)[2]}" for sign, text in TROUBLES.items() if sign in line), None)


def configuration(settings: Json, local: Json) -> Json:
    if missing := [f"`{name}`" for name in ("server", "url") if not settings[name]]:
        raise Obstacle(f"Set {' and '.join(missing)} in this plugin's settings.")
    trust = {"trustedCaFile": _file(settings, "server_ca")} if settings["server_ca"] else {}
    return {
        "serverAddr": settings["server"],
        "serverPort": settings["server_port"],
        "loginFailExit": False,
        "auth": {"token": settings["token"]},
        "log": {"to": "console", "level": "info", "disablePrintColor": True},
        "transport": {"tls": {"enable": True, **trust}},
        "proxies": [_proxy(settings, local)],
    }


def _proxy(settings: Json, local: Json) -> Json:
    url, mode = urlsplit(settings["url"]), settings["mode"]
    scheme = "http" if mode == "plain-http" else "https"
    if url.scheme != scheme or not url.hostname or url.path.strip("/"):
        why = " Plain HTTP would expose your login, so it needs the mode plain-http." if url.scheme == "http" else ""
        raise Obstacle(f"In the mode {mode}, `url` must be like {scheme}://outrider.example.org, with no path.{why}")
    outer, inner = "https" if mode == "https" else "http", urlsplit(local["url"])
    proxy = {"name": f"outrider-{url.hostname}", "type": outer, "customDomains": [url.hostname]}
    if outer == inner.scheme and (outer == "http" or not settings["certificate"]):
        return {**proxy, "localIP": local["host"], "localPort": local["port"]}
    bridge = {"type": f"{outer}2{inner.scheme}", "localAddr": inner.netloc}
    if outer == "https":
        bridge |= {"crtPath": _file(settings, "certificate"), "keyPath": _file(settings, "key")}
    return {**proxy, "plugin": bridge}


def _file(settings: Json, name: str) -> str:
    path: str = settings[name]
    if not (os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.R_OK)):
        raise Obstacle(f"Set `{name}` to the full path of a PEM file that you can read, outside Outrider's home.")
    return path


if __name__ == "__main__":
    asyncio.run(serve(open_tunnel))
