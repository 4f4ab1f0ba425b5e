"""What plugins add to the page, and that all of it goes again."""

import json

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import PHONE, button, composer, decide, rows
from tests.plugins.support import EXAMPLES, change, install, remove, write_plugin

ECHO = """<!doctype html><body style="margin: 0; height: 77px"><script type="module">
import { on } from "./outrider.js";
on("context", ({ item, file, session }) => document.body.textContent = item?.kind ?? file?.bytes.join() ?? session);
</script>"""
LOG = """<!doctype html><body><script type="module">
import { call, on } from "./outrider.js";
on("message", ({ name, data }) => document.body.textContent = `${name}: ${data}`);
call("messages.send", { name: "note", data: "Hi" });
window.call = call;
</script>"""
SLOPPY = """export function activate(outrider) {
  window.ended = [];
  outrider.addCommand({ id: "untitled", run() {} });
  outrider.addSidebarPanel({ id: "bad", title: "Bad", draw() { throw new Error("Cannot draw") } });
  outrider.addPane({ id: "good", title: "Good", draw(element) {
    element.textContent = `API ${outrider.version}`;
    return () => ended.push("cleaned up");
  } });
  outrider.stopped.onabort = () => {
    ended.push("stopped");
    outrider.addSidebarPanel({ id: "late", title: "Late", draw() {} });
  };
  throw new Error("Cannot finish");
}"""
MIXED = {
    "sidebar_panels": [{"id": "side", "title": "Side", "page": "echo.html", "when": "session"}],
    "viewers": [{"id": "bytes", "title": "Bytes", "page": "echo.html", "when": "!file.text"}],
    "item_renderers": [
        {"id": "echo", "title": "Echo", "page": "echo.html", "when": "item.kind == 'user' || item.kind == 'request'"}
    ],
    "commands": [
        {"id": "broken", "title": "Broken", "prompt": "never", "when": "session &&"},
        {"id": "ask", "title": "Ask why", "prompt": "Why?", "icon": "unicorn"},
    ],
    "menus": [
        {"location": "sidebar", "command": "ask", "when": "session"},
        {"location": "tab", "command": "ask", "when": "phone"},
    ],
    "key_bindings": [{"keys": "mod+k", "command": "ask"}, {"keys": "ctrl+, 2", "command": "ask"}],
    "themes": [{"id": "ink", "title": "Ink", "scheme": "dark", "colors": {"page": "#000010"}}],
}
INK = "rgb(0, 0, 16)"


def test_the_sandboxed_example_keeps_notes_and_shows_tables(host, page):
    (host.project / "stock.csv").write_text("item,left\n<b>tea</b>,3\n")
    session = host.run("demo", "[[say Hello]]")
    page.goto(f"sessions/{session}")
    expect(rows(page, "assistant")).to_be_visible()
    with page.expect_request("**/assets/runtime-*.js"):  # not before a plugin needs it
        install(host, EXAMPLES / "sandboxed")
    button(page, "Notes").click()
    frame = page.frame_locator("iframe")
    with page.expect_response("**/calls/storage.set"):
        frame.get_by_role("textbox", name="Notes").fill("Buy tea")
    page.emulate_media(color_scheme="dark")
    expect(frame.get_by_role("textbox")).to_have_css("color", "rgb(228, 231, 230)")

    page.evaluate("localStorage.setItem('outrider.language', 'ja')")
    page.reload()
    expect(page.get_by_role("tab", name="メモ")).to_be_visible()
    expect(frame.get_by_role("textbox", name="メモ")).to_have_value("Buy tea")

    change(host, "example.notes", enabled=False)
    expect(page.get_by_text("このペインのプラグインは利用できません")).to_be_visible()
    expect(button(page, "メモ")).to_have_count(0)
    change(host, "example.notes", enabled=True)
    expect(frame.get_by_role("textbox")).to_have_value("Buy tea")

    page.goto(f"sessions/{session}/file/stock.csv")
    expect(page.frame_locator("iframe[title=表]").get_by_role("cell")).to_have_text(["item", "left", "<b>tea</b>", "3"])


def test_the_trusted_example_runs_in_the_page_until_it_is_disabled(host, open_page):
    host.run("demo")
    digest = install(host, EXAMPLES / "trusted")["digest"]
    assert host.api.get("/plugins/example.tally/files").status_code == 404
    page = open_page(**PHONE)
    change(host, "example.tally", trust_module=True, digest=digest)
    panel = page.get_by_role("region", name="Tally")
    expect(panel).to_contain_text("Sessions: 1")
    assert_accessible(page)
    more = page.locator(".sidebar footer").get_by_role("button", name="More")
    more.click()
    page.get_by_role("menuitem", name="Count sessions").click()
    expect(page.locator(".toast")).to_have_text("Sessions: 1")

    change(host, "example.tally", enabled=False)
    expect(panel).to_have_count(0)
    more.press("Enter")  # the toast may still cover it
    expect(page.get_by_role("menuitem", name="Settings")).to_be_visible()
    expect(page.get_by_role("menuitem", name="Count sessions")).to_have_count(0)
    change(host, "example.tally", enabled=True)
    expect(panel).to_contain_text("Sessions: 1")


def test_bad_contributions_are_reported_and_the_others_work(host, page, tmp_path):
    (host.project / "blob.bin").write_bytes(b"\0\1\2")
    session = host.run("demo", "[[run make]]")
    install(host, write_plugin(tmp_path, "test.mixed", {"echo.html": ECHO}, contributes=MIXED))
    page.goto(f"sessions/{session}")
    expect(page.frame_locator("iframe[title=Side]").locator("body")).to_have_text(session)
    drawn = rows(page, "user").locator("iframe")
    expect(drawn.content_frame.locator("body")).to_have_text("user")
    expect(drawn).to_have_css("height", "77px")
    decide(page, "once")
    expect(rows(page, "request")).to_contain_text("Allowed")
    expect(page.locator("iframe[title=Echo]")).to_have_count(1)
    button(page, "Show the original").click()
    expect(rows(page, "user")).to_contain_text("[[run make]]")

    page.keyboard.press("Control+,")
    page.keyboard.press("2")
    expect(composer(page)).to_have_value("Why?")
    page.get_by_role("tab").first.click(button="right")
    expect(page.get_by_role("menuitem", name="Close tab")).to_be_visible()
    expect(page.get_by_role("menuitem", name="Ask why")).to_have_count(0)

    page.goto(f"sessions/{session}/file/blob.bin")
    expect(page.frame_locator("iframe[title=Bytes]").locator("body")).to_have_text("0,1,2")
    install(host, write_plugin(tmp_path, "test.mixed", {"echo.html": "Updated"}, contributes=MIXED))
    expect(page.frame_locator("iframe[title=Bytes]").locator("body")).to_have_text("Updated")

    page.goto("settings")
    page.get_by_role("radio", name="Ink").check()
    expect(page.locator("body")).to_have_css("background-color", INK)
    page.route("**/assets/*.js", lambda route: route.abort())
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", INK)  # before any of the page's modules has run
    page.unroute("**/assets/*.js")

    page.goto("plugins")
    page.get_by_role("link", name="test.mixed").click()
    for problem in ("commands[0]: Unexpected end", 'no icon "unicorn"', '"mod+k" is taken by palette.open'):
        expect(page.get_by_text(problem)).to_be_visible()
    remove(host, "test.mixed")
    expect(page.locator("html")).to_have_attribute("data-theme", "system")
    expect(page.locator("body")).not_to_have_css("background-color", INK)


def test_a_frame_reaches_its_own_server_until_it_floods_the_bridge(host, page, tmp_path):
    manifest = json.loads((EXAMPLES / "server" / "outrider-plugin.json").read_text())
    manifest["contributes"]["panes"] = [{"id": "log", "title": "Log", "page": "log.html"}]
    files = {file.name: file.read_text() for file in (EXAMPLES / "server").glob("*.py")}
    install(host, write_plugin(tmp_path, files={**files, "log.html": LOG}, **manifest))
    page.goto(f"plugin/{manifest['id']}/log")
    expect(page.frame_locator("iframe").locator("body")).to_have_text("note: Hi")
    frame = page.frames[1]
    notes = "call('routes.fetch', { path: '/notes' })"
    assert frame.evaluate(notes) == {"status": 200, "text": '["Hi"]'}

    page.get_by_role("button", name="Command palette").click()
    page.get_by_role("option", name="Clear the notes").click()
    expect(page.get_by_text("Clear the notes: done")).to_be_visible()
    assert frame.evaluate(notes)["text"] == "[]"

    frame.evaluate("setInterval(() => Array.from({ length: 2000 }, () => call('storage.keys').catch(() => {})), 200)")
    expect(page.get_by_role("alert")).to_contain_text("too many messages")
    expect(page.locator("iframe")).to_have_count(0)


def test_a_broken_module_loses_only_what_is_broken(host, page, tmp_path):
    install(host, write_plugin(tmp_path, "test.sloppy", {"main.js": SLOPPY}, module="main.js"), trust_module=True)
    page.goto("plugin/test.sloppy/good")
    expect(page.get_by_role("tabpanel", name="Good")).to_contain_text("API 1")
    change(host, "test.sloppy", trust_module=False)
    expect(page.get_by_text("This pane's plugin is gone")).to_be_visible()
    assert page.evaluate("ended") == ["stopped", "cleaned up"]
    expect(page.get_by_role("region", name="Late")).to_have_count(0)
