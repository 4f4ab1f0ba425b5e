"""The keeper's pane, terminal and switch, on the real OpenCode."""

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.keeper.rig import with_snapshots
from tests.support.waiting import until


def test_the_page_asks_once_and_then_reverts_and_opens_a_terminal(host, open_page):
    with_snapshots(host)
    file = host.project / "a.txt"
    session = host.run("opencode", f"first [[todo Tidy up]] [[write {file} one]]")
    host.wait(session)
    page = open_page()
    page.goto(f"sessions/{session}/keeper")
    expect(page.get_by_text("about 250 MB")).to_be_visible()
    button(page, "Allow").click()

    page.locator(".keeper summary", has_text="first").click()
    expect(page.locator(".keeper .diff")).to_contain_text("+one")
    button(page, "Revert to before this").click()
    expect(page.get_by_role("dialog")).to_contain_text("These files change now: a.txt")
    button(page.get_by_role("dialog"), "Revert").click()
    expect(page.get_by_role("heading", name="Revert staged")).to_be_visible()
    assert not file.exists()
    assert_accessible(page)
    button(page, "Take back").click()
    button(page.get_by_role("dialog"), "Take back").click()
    until(file.exists)

    button(page, "New terminal").click()
    expect(page.locator(".terminal-frame")).to_have_attribute("data-status", "live")
    page.keyboard.type("echo $((6 * 7))x\n")
    expect(page.locator(".terminal-screen")).to_contain_text("42x")
    button(page, "End terminal").click()
    button(page.get_by_role("dialog"), "End terminal").click()
    expect(page.locator(".terminal-frame")).to_have_attribute("data-status", "ended")

    page.goto("settings")
    expect(switch := page.get_by_role("switch", name="Allow on local")).to_be_checked()
    switch.uncheck()
    until(lambda: host.get("/keeper")["switch"] == "off")
