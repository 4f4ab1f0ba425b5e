"""Tabs, splits, the palette, shortcuts and settings, against a real host with the demo agent."""

import json
import re

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import DESKTOP, PHONE, button, composer, decide, rows, send, start

SCRIPT = "[[say Ready]]"


def begin(page, host, title):
    start(page, host.project, f"{title} {SCRIPT}")
    rows(page, "turn").wait_for()


def shortcut(page, key):
    page.keyboard.press("Control+,")
    page.keyboard.press(key)


def choose(page, query):
    page.keyboard.press("Control+k")
    page.get_by_role("combobox", name="Find a command").fill(query)
    page.keyboard.press("Enter")


def tab(page, name):
    return page.get_by_role("tab", name=name)


def expect_tabs(page, *groups):
    gap = f"( {re.escape(SCRIPT)})?"
    expect(page.get_by_role("tablist")).to_have_text([re.compile(f"^{gap.join(titles)}{gap}$") for titles in groups])


def test_tabs_follow_the_address_and_hidden_ones_watch_nothing(page, host):
    watched = set()

    def sent(text):
        frame = json.loads(text)
        if frame["type"] in ("watch", "unwatch"):
            (watched.add if frame["type"] == "watch" else watched.discard)(frame["session"])

    page.on("websocket", lambda socket: socket.on("framesent", sent))
    page.reload()
    begin(page, host, "Alpha")
    alpha = page.url
    begin(page, host, "Beta")
    expect_tabs(page, ["Alpha", "Beta"])

    tab(page, "Alpha").click()
    expect(page).to_have_url(alpha)
    expect(page).to_have_title(re.compile("Alpha .* · Outrider"))
    expect(composer(page)).to_be_focused()
    send(page, "[[say Only this one is watched]]")
    expect(rows(page, "assistant").last).to_have_text("Only this one is watched")
    assert watched == {alpha.rpartition("/")[2]}

    page.go_back()
    expect(tab(page, "Beta")).to_have_attribute("aria-selected", "true")
    page.go_forward()
    expect(tab(page, "Alpha")).to_have_attribute("aria-selected", "true")

    page.goto("fleet")
    expect_tabs(page, ["Alpha", "Beta", "Fleet"])
    tab(page, "Fleet").drag_to(tab(page, "Alpha"))
    expect_tabs(page, ["Fleet", "Alpha", "Beta"])
    tab(page, "Fleet").press("ArrowRight")
    page.keyboard.press("Delete")
    expect_tabs(page, ["Fleet", "Beta"])
    tab(page, "Beta").click(button="right")
    page.get_by_role("menuitem", name="Close other tabs").click()
    expect_tabs(page, ["Beta"])
    page.goto("./")
    expect(rows(page, "user")).to_contain_text("Beta")


def test_splits_resize_take_tabs_and_last_across_a_reload(page, host):
    begin(page, host, "Alpha")
    alpha = page.url
    begin(page, host, "Beta")
    shortcut(page, "ArrowRight")
    expect_tabs(page, ["Alpha"], ["Beta"])
    left, right = page.locator(".group").all()
    expect(composer(right)).to_be_focused()
    shortcut(page, "Space")
    expect(composer(left)).to_be_focused()
    expect(page).to_have_url(alpha)

    divider = page.get_by_role("separator", name="Resize")
    divider.press("ArrowRight")
    expect(divider).to_have_attribute("aria-valuenow", "55")
    area = page.get_by_role("main").bounding_box()
    divider.hover()
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] * 0.4, 300)
    page.mouse.up()
    expect(divider).to_have_attribute("aria-valuenow", "40")

    page.reload()
    expect(rows(page, "user")).to_contain_text(["Alpha", "Beta"])
    assert round(left.bounding_box()["width"] / area["width"], 2) == 0.4
    expect(composer(left)).to_be_focused()
    expect(page).to_have_url(alpha)
    assert_accessible(page)

    choose(page, "settings")
    shortcut(page, "m")
    expect_tabs(page, ["Alpha"], ["Beta", "Settings"])
    tab(page, "Settings").hover()
    page.mouse.down()
    page.mouse.move(area["x"] + 100, area["height"] - 50, steps=4)
    page.locator(".drop-zone").first.wait_for()
    page.mouse.move(area["x"] + 110, area["height"] - 50, steps=2)
    page.mouse.up()
    expect_tabs(page, ["Alpha"], ["Settings"], ["Beta"])
    expect(divider.first).to_have_attribute("aria-orientation", "horizontal")
    shortcut(page, "x")
    expect_tabs(page, ["Alpha"], ["Beta"])

    page.set_viewport_size(PHONE["viewport"])
    expect(rows(page, "user")).to_contain_text(["Alpha"])
    expect(page.locator(".group")).to_have_count(1)
    expect(page.get_by_role("tab")).to_have_count(0)


def test_the_keyboard_reaches_the_view_and_leaves_input_methods_alone(page, host):
    begin(page, host, "Alpha")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        composer(page).dispatch_event("keydown", {"key": "k", "ctrlKey": True, **composing})
    shortcut(page, "?")  # would do nothing behind an open palette
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_contain_text("Split right")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(composer(page)).to_be_focused()
    expect(composer(page)).to_have_value("")

    button(page, "More").press("Enter")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_role("menuitem", name="Log out")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button(page, "More")).to_be_focused()
    button(page, "Skip to the view").press("Enter")
    expect(composer(page)).to_be_focused()


def test_a_terminal_keeps_its_keys_but_for_the_leader(page, host):
    page.locator("input[name=harness][value=shell]").check()
    page.get_by_role("combobox", name="Folder").fill(str(host.project))
    button(page, "Start").click()
    expect(page.locator(".xterm textarea")).to_be_focused()
    expect(page.locator(".xterm-rows")).to_contain_text(re.compile(r"\S"))
    page.keyboard.type("echo ready$((1+1)); cat -v\n")
    expect(page.locator(".xterm-rows")).to_contain_text("ready2")
    page.keyboard.press("Control+k")
    expect(page.locator(".xterm-rows")).to_contain_text("^K")
    shortcut(page, "k")
    expect(page.get_by_role("dialog", name="Command palette")).to_be_visible()


def test_the_palette_themes_and_languages(open_page, host, device):
    page = open_page(**device)
    begin(page, host, "Tidy the <b>garden</b>")
    page.goto("fleet")
    button(page, "Add a host").wait_for()
    assert_accessible(page)
    choose(page, "new session")
    page.get_by_role("combobox", name="Folder").wait_for()
    assert_accessible(page)
    if device is PHONE:
        page.get_by_role("link", name="Back to sessions").tap()
    button(page, "Command palette").click()
    assert_accessible(page)
    page.get_by_role("combobox", name="Find a command").fill("tdy grdn")
    page.get_by_role("option", name="Tidy the <b>garden</b>").click()
    expect(rows(page, "user")).to_contain_text("garden")

    choose(page, "settings")
    page.get_by_role("radio", name="Dark").wait_for()
    assert_accessible(page)
    page.get_by_role("radio", name="Dark").check()
    page.get_by_role("radio", name="日本語").click()
    expect(page.get_by_role("heading", name="設定", exact=True)).to_be_visible()
    expect(page.get_by_role("radio", name="日本語")).to_be_focused()
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "ja")

    page.route("**/assets/*.js", lambda call: call.abort())
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")  # before the page's own code runs


def test_the_language_starts_as_the_browsers(open_page):
    page = open_page(**DESKTOP, locale="zh-CN")
    expect(page.get_by_role("link", name="新建会话")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")


def test_two_clients_share_a_session_but_not_a_layout(open_page, host):
    desk, phone = open_page(), open_page(**PHONE)
    begin(desk, host, "Alpha")
    shortcut(desk, "ArrowDown")
    phone.get_by_role("link", name="Alpha").tap()
    composer(phone).fill("[[run make]] [[say Built]]")
    button(phone, "Send").tap()
    expect(phone.locator(".request")).to_contain_text("make")
    assert_accessible(phone)
    decide(desk, "once")
    for client, groups in ((desk, 2), (phone, 1)):
        expect(rows(client, "assistant").last).to_have_text("Built")
        expect(rows(client, "user")).to_have_count(2)
        expect(client.locator(".request")).to_have_count(0)
        expect(client.locator(".group")).to_have_count(groups)
