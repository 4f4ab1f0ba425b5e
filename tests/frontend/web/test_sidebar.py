"""The list of sessions."""

import re

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.frontend.web.stage import summary


def expect_titles(page, *titles):
    expect(page.locator(".session-list .entry-title")).to_have_text(list(titles))


def choose(page, title, action):
    button(page, f"Actions for {title}").click()
    page.get_by_role("menuitem", name=action, exact=True).click()


def test_sessions_are_starred_renamed_archived_and_found(open_page, host, device):
    (host.project / "shop").mkdir()
    old = host.run("demo", title="Old", cwd=str(host.project / "shop"))
    host.run("demo", "[[run make]]", title="New")
    page = open_page(**device)
    expect_titles(page, "New", "Old")
    choose(page, "Old", "Star")
    expect_titles(page, "Old", "New")
    choose(page, "Old", "Rename")
    page.get_by_role("textbox", name="Title").fill("<i>Cart</i>")
    page.keyboard.press("Enter")
    expect_titles(page, "<i>Cart</i>", "New")
    assert_accessible(page)

    search = page.get_by_role("searchbox", name="Filter sessions")
    for text, found in (("SHOP demo", ["<i>Cart</i>"]), ("local needs you", ["New"]), ("cart needs", [])):
        search.fill(text)
        expect_titles(page, *found)
    search.press("Escape")

    choose(page, "New", "Archive")
    expect_titles(page, "<i>Cart</i>")
    archive = page.get_by_role("button", name=re.compile("^Archived"))
    expect(archive.get_by_role("img", name="1 thing needs you")).to_be_visible()
    archive.click()
    button(page, "Starred").click()
    page.reload()
    expect_titles(page, "New")

    page.goto(f"sessions/{old}")
    page.locator(".pane > .bar [aria-haspopup=menu]").click()
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_role("textbox", name="Title").fill("Basket")
    button(page, "Rename").click()
    expect(page.get_by_role("heading", name="Basket")).to_be_visible()
    assert [host.summary(old)[mark] for mark in ("title", "starred")] == ["Basket", True]


def test_keys_reach_any_of_ten_thousand_sessions_of_which_few_are_drawn(page, stage):
    others = [summary(id=f"s{n}", title=f"Task {n}", cwd=f"/srv/p{n // 100}", created=-n) for n in range(10_000)]
    stage.show([], others)
    focused, drawn = page.locator(".session-list :focus"), page.locator(".session-rows > li")
    page.get_by_role("searchbox").press("ArrowDown")
    expect(focused).to_contain_text("Staged")
    for key, text in (("End", "Task 9999"), ("ArrowUp", "Task 9998"), ("ArrowLeft", "p99")):
        page.keyboard.press(key)
        expect(focused).to_contain_text(text)
        expect(focused).to_be_in_viewport()
    expect(page.get_by_text("Task 9901")).to_be_in_viewport()
    assert drawn.count() < 60
    page.keyboard.press("ArrowLeft")
    expect(focused).to_have_attribute("aria-expanded", "false")

    page.keyboard.press("/")
    page.keyboard.type("task 9950\n")
    expect_titles(page, "Task 9950")
    page.keyboard.press("F2")
    page.keyboard.type("Abandoned")
    page.keyboard.press("Escape")
    expect(focused).to_contain_text("Task 9950")
    page.keyboard.press("Alt+Enter")
    expect(page).to_have_url(re.compile("sessions/s9950$"))
    expect(page.get_by_role("tabpanel")).to_have_count(2)
