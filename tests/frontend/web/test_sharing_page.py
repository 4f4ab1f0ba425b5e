"""What an agent shares through Outrider's tools, on the page."""

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, rows

REPORT = """<p id="out"></p><script>
const attempt = async (act) => { try { await act(); return "reached" } catch { return "blocked" } };
Promise.all([() => document.cookie, () => localStorage, () => fetch("/api/v1/sessions")].map(attempt))
  .then((results) => out.textContent = [origin, opener, ...results].map(String).join(" "));
</script>"""


def test_a_published_page_is_sandboxed_and_the_task_list_is_shown(open_page, device, host):
    (host.project / "<i>report.html").write_text(REPORT)
    session = host.run(
        "demo",
        '[[outrider task {"title": "Count the <b>tides", "status": "completed", "note": "Two a day"}]]'
        '[[outrider task {"title": "Draw them"}]]'
        '[[outrider publish {"path": "<i>report.html", "text": "The **tides** this week"}]]',
    )
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    expect(rows(page, "message")).to_contain_text("The tides this week")
    assert_accessible(page)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="<i>report.html", exact=True).click()
    expect(opened.value.locator("#out")).to_have_text("null null blocked blocked blocked")

    button(page, "Task list 1/2").click()
    tasks = page.get_by_role("dialog").get_by_role("listitem")
    expect(tasks).to_contain_text(["Count the <b>tidesTwo a dayCompleted", "Draw themPending"])
    assert_accessible(page)
