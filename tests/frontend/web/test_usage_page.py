"""The Usage view."""

import csv

import pytest
from playwright.sync_api import expect

from actors.clock import now
from actors.journal.messages import Payer
from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.support.ledger import charge
from wrappers.timeline.charges import Charge

DAY = 86_400_000


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_usage_is_charted_grouped_and_downloaded(page, host):
    session = host.run("claude", title="Tides")
    charge(host, Payer("claude", session, "/a", "default"), Charge("a", now(), None, "=<b>x", output=7, cost_usd=1.5))
    old = [Charge(str(days), now() - days * DAY, None, "gpt-5.5", input=1_000_000) for days in (3, 40)]
    charge(host, Payer("codex", "gone", "/b"), *old, Charge("new", now(), None, "unheard-of", input=300))

    page.goto("usage")
    rows = page.get_by_role("table", name="Usage").locator("tbody tr")
    expect(rows).to_contain_text(["gpt-5.5", "unheard-of", "=<b>x"])
    expect(page.get_by_role("definition")).to_have_text(["1M", "$1.50", "$5.00", "300"])
    expect(page.get_by_role("slider", name="Estimated a day")).to_have_attribute("max", "29")
    assert_accessible(page)
    page.get_by_role("combobox", name="Period").select_option("all")
    expect(rows.first).to_contain_text("$10.00")
    with page.expect_download() as download:
        button(page, "Download CSV").click()
    saved = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    costs = [(row["model"], row["reported_usd"], row["estimated_usd"]) for row in saved]
    assert costs == [("'=<b>x", "1.5", ""), ("gpt-5.5", "", "10"), ("unheard-of", "", "")]

    page.get_by_role("combobox", name="Grouping").select_option("session")
    rows.get_by_role("link", name="Tides").click()
    page.keyboard.press("Control+,")
    page.keyboard.press("k")
    page.get_by_role("dialog").get_by_role("combobox").fill("Usage of this session")
    page.keyboard.press("Enter")
    expect(page.get_by_role("definition")).to_have_text(["7", "$1.50", "–", "0"])
