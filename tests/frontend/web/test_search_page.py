"""Search and export on the page."""

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button

FAR = "'Filler.\\n\\n' * 150 + '😀 The <b>数据库</b> x->y'"
LONG = f"python [say({FAR} if n == 100 else 'Line %d.' % n) for n in range(900)]"
HIGHLIGHTED = """() => [...CSS.highlights.get("search") ?? []].filter((range) => {
    const { top, bottom } = range.getBoundingClientRect();
    return top > 0 && bottom < innerHeight;
}).map(String).join() === '数据'"""


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_a_hit_far_back_is_found_shown_and_exported(page, host):
    session = host.run("claude", LONG, title="Tides")
    host.wait(session)
    page.get_by_role("searchbox").fill("数据")
    page.get_by_role("link", name="Search conversations for “数据”").click()
    hits = page.get_by_role("list", name="Results").get_by_role("link")
    expect(hits.locator("mark")).to_have_text(["数据", "数据"])
    button(page, "Filters").click()
    page.get_by_role("combobox", name="Kind").select_option("assistant")
    expect(hits).to_have_count(1)
    expect(hits).to_contain_text("The <b>数据库</b> x->y")
    assert_accessible(page)

    page.get_by_role("searchbox", name="Search all conversations").press("Enter")
    page.keyboard.press("Enter")
    page.wait_for_function(HIGHLIGHTED)
    expect(page.get_by_text("Line 129.")).to_have_count(1)
    expect(page.get_by_text("Line 130.")).to_have_count(0)
    button(page, "Show later messages").click()
    expect(page.get_by_text("Line 130.")).to_be_attached()

    page.get_by_role("link", name="Go to chat").click()
    expect(page.get_by_text("Line 899.")).to_be_visible()
    page.keyboard.press("Control+,")
    page.keyboard.press("k")
    page.get_by_role("dialog").get_by_role("combobox").fill("Export as Markdown")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "Tides.md"
    assert "> Line 899." in download.value.path().read_text()
