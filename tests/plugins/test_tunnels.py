"""The built-in Tailscale and frp plugins. Their programs are stand-ins, and the tunnel is a real nginx on loopback."""

import json
import os
import socket
import sys
import threading
from contextlib import chdir, contextmanager, nullcontext, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import msgspec
import psutil
import pytest

from actors.plugins.built_in.tunnels.connection import Obstacle
from actors.plugins.built_in.tunnels.frp import configuration
from actors.plugins.shelf import BUILT_INS
from tests.gateway.test_tls import self_signed
from tests.plugins.support import change, configure, listed
from tests.support.nginx import nginx
from tests.support.waiting import PATIENCE, until
from wrappers.plugin.checks import check_manifest
from wrappers.plugin.manifest import Manifest
from wrappers.process.http_side import free_port

TAILSCALE, FRP = "outrider.tailscale", "outrider.frp"
TOKEN = 'sesame{{"'


class FarSide:
    """Plays tailscaled or frps. ``decide`` takes a request, and returns the answer and the tunnel to hold open."""

    def __init__(self, listener, decide):
        self.listener, self._decide = listener, decide
        self.connection = None
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.hang_up()
        self._thread.join(PATIENCE)
        self.listener.close()

    def hang_up(self):
        with suppress(OSError, AttributeError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def _serve(self):
        with suppress(OSError):
            while True:
                self.connection, _ = self.listener.accept()
                with suppress(OSError, ValueError), self.connection, self.connection.makefile() as lines:
                    answer, tunnel = self._decide(json.loads(lines.readline()))
                    with tunnel:
                        self.connection.sendall(json.dumps(answer).encode() + b"\n")
                        lines.read()
                self.connection = None


def tls_proxy(folder, port, target, certificate, key):
    """As both programs do, it keeps the Host. Unlike them, it does not say that the request came by HTTPS."""
    (folder / "nginx").mkdir(exist_ok=True)  # under root, it gives its folder away
    return nginx(
        folder / "nginx",
        f"listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};"
        f"location / {{ proxy_pass {target}; proxy_set_header Host $http_host; }}",
    )


def install_program(host, name):
    program = Path(host.environment["HOME"], name)
    source = Path(__file__).with_name("tunnel_programs.py").read_text()
    program.write_text(f"#!{os.path.realpath(sys.executable)} -ISu\n{source}")
    program.chmod(0o755)


def until_status(host, plugin, words):
    def status():
        return host.get(f"/plugins/{plugin}/server")["status"]

    return until(lambda: words in (now := status())["text"] and now, lambda: (status(), logs(host, plugin)))


def logs(host, plugin):
    return host.get(f"/plugins/{plugin}/logs")


@contextmanager
def visitor(url):
    """A browser for which the tunnel's name leads to loopback."""
    parts = urlsplit(url)
    headers = {"host": parts.netloc, "origin": url}
    with httpx.Client(base_url=f"https://127.0.0.1:{parts.port}", headers=headers, verify=False) as client:
        yield client


def check_login_through(host, url):
    link = host.post("/logins/pairing")
    assert link["url"].startswith(f"{url}/login?") and not link["loopback_only"]
    assert host.login_url().startswith(f"{url}/login?")
    with visitor(url) as browser:
        for claim in ({}, {"host": "localhost", "x-forwarded-for": "127.0.0.1", "tailscale-user-login": "me"}):
            assert browser.post("/api/v1/logins/link", headers=claim).status_code == 401
        cookie = browser.get(link["url"].removeprefix(url)).headers["set-cookie"]
        assert "Secure" in cookie
        browser.headers["cookie"] = cookie.partition(";")[0]
        assert browser.post("/api/v1/logins/link").status_code == 200
        for origin in ("https://other.test", url.replace("https:", "http:")):
            assert browser.post("/api/v1/logins/link", headers={"origin": origin}).status_code == 403


def is_known_as(host, url):
    return host.api.get("/health", headers={"host": urlsplit(url).netloc}).status_code == 200


def test_tailscale_says_what_it_lacks_and_then_serves_the_tailnet(stand_in_host, tmp_path):
    host, pair, port = stand_in_host, self_signed(tmp_path / "tls"), free_port()
    url, status = f"https://box.tail.test:{port}", {"BackendState": "NeedsLogin", "CertDomains": None}

    def decide(request):
        if request.get("verb") != "serve":
            return None if request else status, nullcontext()
        return True, tls_proxy(tmp_path, request["port"], request["target"], pair.certificate, pair.certificate_key)

    def try_again(words):
        """A change of settings spares the wait for the next try."""
        configure(host, TAILSCALE, port=port + 1)
        configure(host, TAILSCALE, port=port)
        return until_status(host, TAILSCALE, words)

    assert not listed(host, TAILSCALE)["enabled"] and not listed(host, FRP)["enabled"]
    configure(host, TAILSCALE, program=str(Path(host.environment["HOME"], "tailscale")))
    change(host, TAILSCALE, enabled=True)
    until_status(host, TAILSCALE, "is not installed")
    install_program(host, "tailscale")
    try_again("doesn't appear to be running")
    with chdir(host.environment["HOME"]):  # a socket's path must be short
        listener = socket.create_server("tailscaled.sock", family=socket.AF_UNIX)
    with FarSide(listener, decide) as daemon:
        try_again("not logged in")
        status["BackendState"] = "Running"
        try_again("HTTPS is not enabled")
        status["CertDomains"] = ["box.tail.test"]
        configure(host, TAILSCALE, funnel=True)
        assert until_status(host, TAILSCALE, "visit: https://login.test/f/funnel")["url"] is None
        assert not is_known_as(host, url)

        configure(host, TAILSCALE, funnel=False)
        assert until_status(host, TAILSCALE, "Open to your tailnet")["url"] == url
        check_login_through(host, url)

        first = daemon.connection
        daemon.hang_up()
        until(lambda: daemon.connection not in (None, first) and is_known_as(host, url))
        change(host, TAILSCALE, enabled=False)
        until(lambda: daemon.connection is None and not is_known_as(host, url))


def test_frp_opens_once_the_server_agrees_and_keeps_its_token_private(stand_in_host, tmp_path):
    host, pair, port = stand_in_host, self_signed(tmp_path / "tls"), free_port()
    url, refusals = f"https://outrider.test:{port}", ["[outrider] start error: router config conflict"]

    def decide(request):
        (proxy,) = request["config"]["proxies"]
        if request["config"]["auth"]["token"] != TOKEN or not request["private"]:
            return "connect to server error: token in login doesn't match token from configuration", nullcontext()
        if refusals:
            return refusals[0], nullcontext()
        assert (proxy["type"], proxy["customDomains"]) == ("https", ["outrider.test"])
        bridge = proxy["plugin"]
        tunnel = tls_proxy(tmp_path, port, f"http://{bridge['localAddr']}", bridge["crtPath"], bridge["keyPath"])
        return "[outrider] start proxy success", tunnel

    install_program(host, "frpc")
    change(host, FRP, enabled=True)
    until_status(host, FRP, "Set `server` and `url`")
    with FarSide(socket.create_server(("127.0.0.1", 0)), decide) as server:
        configure(host, FRP, server="127.0.0.1", server_port=server.listener.getsockname()[1], url="http://plain.test")
        until_status(host, FRP, "Plain HTTP would expose your login")
        configure(host, FRP, url=url, certificate=str(pair.certificate), key=str(pair.certificate_key))
        until_status(host, FRP, "could not log in to the server: token in login doesn't match")
        configure(host, FRP, token=TOKEN)
        until_status(host, FRP, "refused the tunnel: router config conflict")
        assert not is_known_as(host, url)
        refusals.clear()
        server.hang_up()
        assert until_status(host, FRP, "TLS ends on this machine")["url"] == url
        check_login_through(host, url)

        commands = [each.cmdline() for each in psutil.Process(host.process.pid).children(recursive=True)]
        assert "frpc.json" in str(commands)
        assert "sesame" not in str((commands, logs(host, FRP), listed(host, FRP), host.log.read_text()))
        assert not list(host.home.rglob("frpc.json"))

        host.kill()
        until(lambda: server.connection is None, "the tunnel outlived its host")
        host.start()
        until_status(host, FRP, "TLS ends on this machine")


@pytest.mark.parametrize(
    ("mode", "listens", "kind", "bridge"),
    [
        ("https", "https", "https", None),
        ("behind-proxy", "http", "http", None),
        ("behind-proxy", "https", "http", "http2https"),
        ("plain-http", "http", "http", None),
    ],
)
def test_each_mode_of_frp_fits_how_the_host_listens(mode, listens, kind, bridge):
    settings = {"server": "s.test", "server_port": 7000, "token": "", "certificate": "", "server_ca": "", "mode": mode}
    settings["url"] = f"{'http' if mode == 'plain-http' else 'https'}://outrider.test"
    local = {"url": f"{listens}://127.0.0.1:7433", "host": "127.0.0.1", "port": 7433}
    (proxy,) = configuration(settings, local)["proxies"]
    assert (proxy["type"], proxy.get("plugin", {}).get("type")) == (kind, bridge)
    with pytest.raises(Obstacle, match="no path"):
        configuration(settings | {"url": f"{settings['url']}/outrider"}, local)


@pytest.mark.parametrize("plugin", [TAILSCALE, FRP])
def test_a_built_in_manifest_passes_the_checks_and_is_translated(plugin):
    manifest = msgspec.json.decode((BUILT_INS / f"{plugin}.json").read_bytes(), type=Manifest)
    check_manifest(manifest, files={})
    settings, translations = manifest.contributes.settings, manifest.contributes.translations
    shown = {manifest.description, *(text for each in settings for text in (each.title, each.description) if text)}
    assert set(translations["zh"]) == set(translations["ja"]) == shown
