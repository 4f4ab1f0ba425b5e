import json

import httpx
import pytest
import zxingcpp
from PIL import Image
from starlette.requests import HTTPConnection

from gateway.access import PEER_PID, Gatekeeper
from gateway.browsers import browser_name
from gateway.logins import Logins
from gateway.site import Site

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile Safari/604.1"


def scan(lines):
    """Read a QR code that is drawn in half blocks."""
    pixels = bytes(0 if each in dark else 255 for line in lines for dark in ("▀█", "▄█") for each in line)
    image = Image.frombytes("L", (len(lines[0]), 2 * len(lines)), pixels)
    return zxingcpp.read_barcode(image.resize((image.width * 4, image.height * 4), Image.NEAREST)).text


def test_the_printed_code_logs_a_phone_in_and_no_preview_uses_it_up(stand_in_host):
    host = stand_in_host
    printed = host.cli("url", "--qr")
    *drawing, link = printed.stdout.splitlines()
    assert scan(drawing) == link
    assert "A phone cannot open this link" in printed.stderr

    with httpx.Client(headers={"user-agent": IPHONE}) as phone:
        phone.head(link)
        phone.get(link, headers={"sec-purpose": "prefetch;prerender"})
        assert not phone.cookies
        assert phone.get(link).status_code == 303
        logins = phone.get(f"{host.url}/api/v1/logins").json()
    assert [(login["name"], login["current"]) for login in logins] == [("tests", False), ("Safari · iPhone", True)]
    assert logins[1]["used"] >= logins[1]["created"]
    assert "Safari · iPhone" in host.cli("token", "ls").stdout


@pytest.mark.parametrize(
    ("named", "state", "expected"),
    [
        ("localhost", {PEER_PID: 1}, "http://192.168.1.20:7433"),
        ("127.0.0.1:7433", {}, "http://192.168.1.20:7433"),
        ("desk.local:8000", {}, "http://desk.local:8000"),
    ],
)
def test_a_host_on_all_addresses_offers_one_that_others_reach(tmp_path, monkeypatch, named, state, expected):
    monkeypatch.setattr("gateway.access.network_addresses", lambda: ["192.168.1.20"])
    gatekeeper = Gatekeeper(Logins(tmp_path / "logins"), Site("http://localhost:7433"), set(), everywhere=True)
    scope = {"type": "http", "path": "/", "headers": [(b"host", named.encode())], "state": state}
    assert str(gatekeeper.site_for_others(HTTPConnection(scope))) == expected


def test_logins_that_were_stored_without_their_last_use_still_load(tmp_path):
    login = {"id": "a", "kind": "browser", "name": IPHONE, "created": 1}
    (tmp_path / "logins").write_text(json.dumps({"version": 1, "logins": {"hash": login}}))
    assert [login.used for login in Logins(tmp_path / "logins")] == [None]


@pytest.mark.parametrize(
    ("user_agent", "name"),
    [
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/130.0.0.0 Mobile Safari/537.36", "Chrome · Android"),
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/130.0.0.0 Safari/537.36 Edg/130.0.0.0", "Edge · Windows"),
        ("Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:130.0) Gecko/20100101 Firefox/130.0", "Firefox · macOS"),
        ("curl/8.5.0", "curl/8.5.0"),
    ],
)
def test_a_browser_gets_a_readable_name(user_agent, name):
    assert browser_name(user_agent) == name
