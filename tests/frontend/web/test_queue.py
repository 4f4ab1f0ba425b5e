import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, rows

STEER_THEN_FAIL = "python say(take()); input(); sys.exit(3)"


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_the_queue_is_reordered_edited_steered_paused_and_run(open_page, host, device):
    session = host.run("claude", STEER_THEN_FAIL)
    for text in ("one", "two", "three", "four", "five"):
        host.send(session, text, id=text)
    page = open_page(host, **device)
    page.goto(f"sessions/{session}")
    entries = page.get_by_role("list", name="Queued").get_by_role("listitem")
    editor = page.get_by_role("textbox", name="Text")

    def choose(index, name):
        button(entries.nth(index), "Edit or remove").click()
        page.get_by_role("menuitem", name=name).click()

    def expect_order(*texts):
        expect(entries.locator(".ellipsis")).to_have_text(texts)
        expect(page.locator(".queue")).to_have_attribute("aria-busy", "false")

    button(entries.first, "Move down").click()
    expect_order("two", "one", "three", "four", "five")
    page.keyboard.press("Alt+ArrowDown")
    expect_order("two", "three", "one", "four", "five")
    expect(button(entries.nth(2), "Move down")).to_be_focused()
    choose(4, "Remove")
    expect_order("two", "three", "one", "four")
    choose(0, "Edit")
    editor.fill("python say('edited')")
    button(page, "Save").click()
    expect_order("python say('edited')", "three", "one", "four")
    button(entries.nth(1), "Steer now").click()
    expect(rows(page, "assistant")).to_have_text("three")
    expect_order("python say('edited')", "one", "four")

    choose(2, "Edit")
    editor.fill("too late")
    host.post(f"/sessions/{session}/queue/four/steer")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("not in the queue")
    expect(editor).to_have_value("too late")
    button(page, "Cancel").click()

    expect(page.locator(".queue")).to_contain_text("Paused after a failed turn")
    assert_accessible(page)
    button(entries.first, "Run now").click()
    expect(rows(page, "assistant").last).to_have_text("edited")
    expect_order("one")
    button(page, "Run all").click()
    expect(rows(page, "user").last).to_contain_text("one")
    expect(entries).to_have_count(0)
