"""Handoff on the page."""

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, rows


def test_a_handoff_is_a_folded_card_that_links_to_its_source(page, host):
    source = host.run("demo", "Chart the <b>tides", title="Tides")
    host.wait(source)
    button(page, "Actions for Tides").click()
    page.get_by_role("menuitem", name="Hand off").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("combobox", name="Agent").select_option("demo")
    dialog.get_by_role("textbox", name="Prompt").fill("Go on")
    assert_accessible(page)
    button(page, "Hand off").click()

    card = page.get_by_role("region", name="Handoff", exact=True)
    expect(card).to_contain_text("Continues from a digest")
    expect(rows(page, "user").locator(".bubble")).to_have_text("Go on")
    expect(card).not_to_contain_text("Chart the")
    card.get_by_text("The digest").click()
    expect(card).to_contain_text("Chart the <b>tides")
    assert_accessible(page)
    card.get_by_role("link", name="Tides").click()
    expect(page).to_have_url(f"{host.url}/sessions/{source}")
