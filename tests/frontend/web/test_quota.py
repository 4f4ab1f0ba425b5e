from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import PHONE, button, expect_state, rows


def test_gauges_and_a_wait_for_quota(open_page, host, model):
    model.limit(used=0.42)
    session = host.run("codex", "warm up")
    page = open_page(**PHONE)
    page.goto(f"sessions/{session}")
    chip = page.locator("[data-chip=quota]")
    expect(chip).to_have_text("42% of quota")

    model.limit()
    host.send(session, "the big task")
    expect_state(page, "Waiting for quota")
    expect(page.locator(".quota-wait [role=timer]")).to_contain_text("left")
    expect(chip).to_have_text("No quota left")
    assert_accessible(page)
    chip.get_by_role("link").click()
    expect(page.locator(".gauge strong")).to_have_text(["100% used", "17% used"])
    assert_accessible(page)
    page.locator(".quotas").get_by_role("link", name="warm up").click()
    button(page, "Cancel").click()
    expect_state(page, "Failed")

    host.send(session, "again")
    expect_state(page, "Waiting for quota")
    model.limit(used=0.01)
    button(page, "Try now").click()
    expect(rows(page, "user").last).to_contain_text("Sent by Outrider")
    expect(chip).to_have_text("17% of quota")
