"""Budgets in the Usage view, and from a paused session."""

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_a_budget_is_set_in_the_usage_view_and_raised_from_the_chat(open_page, device, host):
    session = host.run("claude", "deltas 1 0 1", title="Tides")
    host.wait(session)
    page = open_page(**device)
    page.goto("usage")
    button(page, "Add a budget").click()
    page.get_by_label("For", exact=True).select_option("project")
    page.get_by_label("Folder").fill(str(host.project))
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("Give a limit")
    page.get_by_role("spinbutton", name="Tokens").fill("10")
    page.get_by_label("US dollars").fill("2.5")
    assert_accessible(page)
    button(page, "Save").click()
    row = page.get_by_role("region", name="Budgets").get_by_role("listitem")
    expect(row).to_contain_text("Spent · 15 of 10 tokens · $0.00 of $2.50 · 150%")
    expect(row).to_contain_text("15 tokens have no price")
    assert_accessible(page)

    host.send(session, "held")
    page.goto(f"sessions/{session}")
    expect(page.locator(".queue")).to_contain_text("held")
    expect(button(page, "Run now")).to_have_count(0)
    button(page, "Change budget").click()
    button(page, f"Edit {host.project}").click()
    page.get_by_role("spinbutton", name="Tokens").fill("1000")
    button(page, "Save").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text("of 1K tokens")
    assert host.wait(session) == "idle"
    assert host.texts(session, "user")[-1] == "held"
    button(page, f"Edit {host.project}").click()
    button(page, "Remove").click()
    expect(page.get_by_role("dialog", name="Budgets")).to_contain_text("No budget is set.")
