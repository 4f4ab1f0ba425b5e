"""The card and the pane of an agent's own sub-agents, and of managed runs."""

import json

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, decide, rows
from tests.support.subagents import sub_agent_script
from tests.support.waiting import until

REPORT = {
    "outcome": "partial",
    "summary": "Two causes <b>found</b>.",
    "claims": [
        {"text": "The cache is never cleared.", "sources": ["src/cache.py:12", "https://example.org/bug"]},
        {"text": "It is slow too."},
    ],
    "unfinished": ["The fix"],
}


def test_a_sub_agent_has_a_card_and_a_pane_live_and_far_back(open_page, host, model, device):
    work = "[[say Looking at the tests.]][[run touch made]][[gate on]][[say All is **well**.]]"
    session = host.run("claude", sub_agent_script("claude", work) + "[[say I sent a scout.]]")
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    card, pane = page.locator(".row .agent-card"), page.get_by_role("region", name="The sub-agent's work")
    expect(rows(page, "turn")).to_have_count(1)
    expect(card.get_by_role("status")).to_have_text("Needs you")
    expect(card).to_contain_text("Bash touch made")
    expect(page.locator(".request")).to_contain_text("Asked by Look round")

    button(card, "Open").click()
    expect(pane).to_contain_text("Looking at the tests.")
    page.locator(".group[data-active=true] .request [data-decision=once]").click()
    expect(pane.get_by_role("status")).to_have_text("Running")
    model.open("on")
    expect(pane.get_by_role("status")).to_have_text("Completed")
    expect(rows(pane, "assistant").last).to_have_text("All is well.")
    assert_accessible(page)
    address = page.url
    page.get_by_role("link", name="Started by").click()
    expect(card).to_contain_text("All is well.")

    host.wait(session)
    host.send(session, "[[think hm]][[say more]]" * 60)
    until(lambda: len(host.items(session)) > 120)
    host.restart()
    page.goto(address)
    expect(rows(pane, "assistant")).to_have_text(["Looking at the tests.", "All is well."])


def test_a_run_is_one_card_through_its_attempts(open_page, host, device):
    parent = host.run("claude", "[[say I hand this on.]]")
    host.wait(parent)
    prompt = f"[[say Reading the code.]][[run make test]][[outrider report {json.dumps(REPORT)}]]"
    host.post("/runs", parent=parent, spec={"harness": "demo", "prompt": prompt, "title": "Find the leak"})
    page = open_page(**device)
    page.goto(f"sessions/{parent}")
    card = page.locator(".agent-card")
    expect(card.get_by_role("status")).to_have_text("Needs you")
    expect(card).to_contain_text("Times out after 5m 0s of silence, or 30m 0s in all")
    expect(page.locator(".request")).to_contain_text("Asked by Find the leak · Demo (scripted) on local")

    button(card, "Cancel").click()
    expect(card.get_by_role("status")).to_have_text("Cancelled")
    expect(card).to_contain_text("Reading the code.")
    expect(page.locator(".request")).to_have_count(0)
    button(card, "Retry").click()
    decide(page, "once")
    expect(card.get_by_role("status")).to_have_text("Partly done")
    expect(card).to_contain_text("Reported by Demo (scripted) on local")
    expect(card).to_contain_text(REPORT["summary"])
    claims = card.locator(".run-claims li")
    expect(claims.first).to_contain_text("src/cache.py:12")
    expect(claims.first.get_by_role("link")).to_have_attribute("href", "https://example.org/bug")
    expect(claims.last).to_contain_text("No source given")
    card.locator("summary").click()
    expect(card.locator(".run-attempt > strong")).to_have_text(["Attempt 1 · Cancelled", "Attempt 2 · Partly done"])
    assert_accessible(page)

    until(lambda: host.get("/search", text="never cleared", session=parent, kind="subagent")["hits"])

    button(card, "Open").click()
    back = page.get_by_role("link", name="Started by")
    expect(back).to_be_visible()
    back.click()
    assert page.url.endswith(parent)

    page.goto("")
    sidebar = page.get_by_role("navigation", name="Sessions")
    expect(sidebar.get_by_role("link")).to_have_count(1)
    sidebar.get_by_role("button", name="Sub-agents").click()
    expect(sidebar.get_by_role("link")).to_have_count(3)
    assert_accessible(page)
