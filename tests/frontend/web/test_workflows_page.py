import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.support import runs, workflows


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_a_workflow_is_followed_cancelled_and_retried_in_its_graph(open_page, device, host, tmp_path):
    gate = tmp_path / "gate"
    workflows.start(host, workflows.diamond(gate), title="<b>Diamond</b>")
    runs.start(host, runs.reports(), title="By itself")
    page = open_page(**device)
    page.goto("runs")
    details = page.get_by_role("region", name="Details")
    expect(page.get_by_role("region", name="Single runs").get_by_role("listitem")).to_have_count(1)
    page.locator(".boxed li button").click()
    expect(details).to_contain_text("All done")
    assert_accessible(page)

    page.get_by_role("link", name="<b>Diamond</b>").click()
    top, left, join = (page.locator(f".workflow-graph button[value={key}]") for key in ("top", "left", "join"))
    expect(left).to_contain_text("Running")
    expect(page.get_by_role("list", name="Stage 3")).to_contain_text("needs left, right")
    top.press("ArrowDown")
    expect(left).to_be_focused()
    left.press("Enter")
    expect(details.get_by_role("article", name="left")).to_contain_text("Running")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(left).to_be_focused()

    button(page, "Cancel workflow").click()
    button(page.get_by_role("dialog"), "Cancel workflow").click()
    expect(join).to_contain_text("Cancelled")
    gate.touch()
    button(page, "Retry failed tasks").click()
    expect(page.locator(".workflow-summary")).to_contain_text("4 of 4 completed")
    join.click()
    expect(details).to_contain_text("from join")
