from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.jobs.rig import fail_until_parked


def test_a_job_is_scheduled_run_read_unparked_and_removed(open_page, device, host):
    page = open_page(**device)
    page.goto("jobs")
    button(page, "New job").click()
    page.get_by_label("Command", exact=True).fill("echo '<b>bold</b>'; false")
    page.get_by_label("Name (optional)").fill("Nightly")
    page.get_by_label("When").select_option("cron")
    preview = page.get_by_role("dialog").get_by_role("status")
    page.get_by_label("Cron expression").fill("0 25 * * *")
    expect(preview).to_contain_text("Bad hour")
    page.get_by_label("Cron expression").fill("0 3 1 1 *")
    expect(preview.locator("time")).to_have_count(3)
    first = preview.locator("time").first.text_content()
    assert_accessible(page)
    button(page, "Add").click()

    expect(page.get_by_text(f"Next: {first}")).to_be_visible()
    button(page, "Run now").click()
    expect(page.get_by_role("log", name="Output of run 1")).to_have_text("<b>bold</b>")
    fail_until_parked(host, "Nightly")
    page.goto("inbox")
    entry = page.get_by_role("article", name="The job Nightly is parked")
    entry.get_by_role("button", name="Resume").click()
    expect(entry).to_have_count(0)

    page.goto("jobs")
    page.get_by_role("link", name="Nightly").click()
    expect(page.get_by_text("Its exit status was 1.")).to_have_count(6)
    assert_accessible(page)
    button(page, "Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("No jobs yet")).to_be_visible()
