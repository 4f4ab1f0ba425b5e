"""What a sandboxed plugin can reach. The same probe, run without the sandbox, shows that each attempt can succeed."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.frontend.web.driver import DESKTOP
from tests.plugins.support import install, write_plugin

PROBE = """
const succeeds = async (attempt) => { try { return Boolean(await attempt()) } catch { return false } };
const loads = (src) => new Promise((onload, onerror) => Object.assign(new Image(), { onload, onerror, src }));
window.reach = async () => ({
  cookie: await succeeds(() => document.cookie.includes("readable")),
  storage: await succeeds(() => localStorage.getItem("outrider.theme")),
  page: await succeeds(() => parent.document.querySelector(".sidebar")),
  api: await succeeds(async () => (await fetch("/api/v1/sessions", { credentials: "include" })).ok),
  socket: await succeeds(() => new Promise((onopen, onerror) =>
    Object.assign(new WebSocket(`ws://${location.host}/api/v1/ws`), { onopen, onerror }))),
  image: await succeeds(() => loads("/icon.svg")),
  popup: await succeeds(() => open()),
});
window.ownImage = () => succeeds(() => loads("own.svg"));
window.call = (await import("./outrider.js")).call;
document.body.textContent = "Ready";
"""
FILES = {
    "probe.html": '<!doctype html><body><script type="module" src="probe.js"></script>',
    "probe.js": PROBE,
    "own.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
}
PANE = {"id": "probe", "title": "Probe", "page": "probe.html"}
WAYS = ("cookie", "storage", "page", "api", "socket", "image", "popup")
REFUSAL = "([method, params]) => call(method, params).then(() => 'done', ({ code }) => code)"


@pytest.fixture
def host(stand_in_host, tmp_path):
    fields = {"contributes": {"panes": [PANE], "messages": ["ping"]}, "capabilities": ["storage"], "server": ["true"]}
    install(stand_in_host, write_plugin(tmp_path, "test.probe", FILES, **fields))
    return stand_in_host


@contextmanager
def open_probe(browser, host, **options):
    """Unlike the usual page, this one may run into its content security policy."""
    with browser.new_context(base_url=f"{host.url}/", **DESKTOP, **options) as context:
        context.add_cookies([{"name": "readable", "value": "1", "url": host.url}])
        page = context.new_page()
        page.goto(host.login_url())
        page.goto("plugin/test.probe/probe")
        yield page


def probe_in(page):
    expect(page.frame_locator("iframe").locator("body")).to_have_text("Ready")
    return page.frames[1]


def test_a_sandboxed_plugin_cannot_reach_the_cookie_the_api_or_the_page(browser, host):
    with open_probe(browser, host) as page:
        probe = probe_in(page)
        address = probe.url
        assert probe.evaluate("reach()") == dict.fromkeys(WAYS, False)
        assert probe.evaluate("ownImage()")

        for method, params, outcome in [
            ("storage.set", {"key": "a", "value": 1}, "done"),
            ("sessions.list", {}, "forbidden"),
            ("../../../logins", {}, "unknown_method"),
            ("routes.fetch", {"path": "/../../../sessions"}, "bad_request"),
            ("operations.run", {"id": ".."}, "not_found"),
            ("messages.send", {"name": "ping", "data": "x" * 70_000}, "too_large"),
        ]:
            assert probe.evaluate(REFUSAL, [method, params]) == outcome

        with page.expect_console_message(lambda message: "frame-src" in message.text):
            probe.evaluate("setTimeout(() => location.assign('/api/v1/health?leak'))")

        page.goto(address)
        expect(page.locator("body")).to_have_text("Ready")
        assert page.evaluate("reach()") == dict.fromkeys(WAYS, False)

    with open_probe(browser, host, bypass_csp=True) as page:
        assert probe_in(page).evaluate("reach()") == dict.fromkeys(WAYS, False)  # the frame's attribute is enough
        with page.expect_event("framenavigated"):
            page.locator("iframe").evaluate("frame => { frame.removeAttribute('sandbox'); frame.src += '' }")
        assert probe_in(page).evaluate("reach()") == dict.fromkeys(WAYS, True)
