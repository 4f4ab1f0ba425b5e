import json
import sys

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gateway.routes import import_all
from gateway.routing import ENDPOINTS
from tests.support.host import OUTRIDER
from tests.support.waiting import until


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


@pytest.fixture
def stranger(host):
    with httpx.Client(base_url=host.url, verify=False) as client:
        yield client


def test_every_route_but_the_probes_needs_a_login(host, stranger):
    import_all()
    for headers in ({}, {"authorization": "Bearer wrong"}):
        statuses = {
            each.path: stranger.request(each.method, each.path.replace("{index:int}", "0"), headers=headers).status_code
            for each in ENDPOINTS
        }
        assert {path: status for path, status in statuses.items() if status != 401} == {
            "/api/v1/health": 200,
            "/api/v1/ready": 200,
        }
    with pytest.raises(InvalidStatus, match="401"):
        host.socket(additional_headers={})


def test_a_link_logs_in_once_and_the_cookie_outlasts_a_restart(host, stranger):
    link = host.cli("url").stdout.strip()
    cookie = stranger.get(link).headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=strict" in cookie
    assert httpx.get(link).status_code == 403
    host.restart()
    assert stranger.get("/api/v1/sessions").status_code == 200
    stolen = dict(stranger.cookies)
    stranger.post("/api/v1/logout")
    assert httpx.get(f"{host.url}/api/v1/sessions", cookies=stolen).status_code == 401


def test_no_lasting_secret_is_stored_or_logged(host, stranger):
    stranger.get(host.login_url())
    host.wait(host.run("claude", "hello"))
    written = b"".join(path.read_bytes() for path in [host.log, *host.home.rglob("*")] if path.is_file())
    assert not [secret for secret in (host.token, *stranger.cookies.values()) if secret.encode() in written]
    assert host.home.stat().st_mode & 0o777 == 0o700


def test_revoking_a_token_closes_its_socket(host):
    [login] = host.cli_json("token", "ls")
    with host.socket() as socket:
        host.cli("token", "revoke", login["id"])
        with pytest.raises(ConnectionClosed):
            socket.recv(30)
    assert host.api.get("/sessions").status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "[x"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_another_site_is_refused_even_with_a_login(host, headers):
    assert host.api.post("/logins/link", headers=headers).status_code == 403
    if "origin" in headers:
        with pytest.raises(InvalidStatus, match="403"):
            host.socket(origin=headers["origin"])


def test_the_configured_url_is_accepted_and_used_in_links(host):
    direct = host.url
    host.stop()
    (host.home / "config.toml").write_text('url = "https://Outrider.example/"')
    host.start()
    assert host.url == "https://outrider.example"
    behind_proxy = {**host.headers, "host": "outrider.example", "origin": host.url}
    link = httpx.post(f"{direct}/api/v1/logins/link", headers=behind_proxy).json()["url"]
    assert "Secure" in httpx.get(link.replace(host.url, direct), headers=behind_proxy).headers["set-cookie"]


def test_the_page_serves_only_its_own_files(host, stranger):
    page = stranger.get("/")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert stranger.get("/%2e%2e/package.json").text == page.text
    assert stranger.get("/assets/%2e%2e/%2e%2e/package.json").status_code == 404


ASKED = {"subtype": "can_use_tool", "tool_name": "Bash", "input": {}, "tool_use_id": "t"}
ASK = f"emit(type='control_request', request_id='r', request={ASKED})"
WAYS_TO_CALL = ["sh -c", *(["env -i setsid -f sh -c"] if sys.platform == "linux" else [])]


@pytest.mark.parametrize("way", WAYS_TO_CALL)
def test_an_agent_can_read_its_own_session_and_do_nothing_else(host, way):
    other = host.run("claude", "hello")
    attempts = [
        "log own",
        "approve own",
        "files own",
        "url",
        "token create",
        "ls",
        f"log {other}",
        f"send {other} hi",
        "run claude hi -d",
        "plugin enable outrider.frp",
    ]
    lines = [f"{OUTRIDER} {attempt} >/dev/null 2>>errors; echo $? >>statuses" for attempt in attempts]
    (host.project / "script").write_text("\n".join([f"export OUTRIDER_HOME={host.home}", *lines, "touch over"]))
    host.run("claude", f"python {ASK}; os.system(\"{way} 'sh script'\"); time.sleep(600)", id="own")
    until((host.project / "over").exists)
    assert (host.project / "statuses").read_text().split() == ["0", *"1" * 9]
    assert (host.project / "errors").read_text().count("An agent may only") == 9
    assert host.wait("own") == "requires_action"
    assert json.loads(host.cli("approve", "own", "--json").stdout)["status"] == "allowed"
