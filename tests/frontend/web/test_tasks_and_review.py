import json

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.support.repository import make_repository


def test_a_running_command_is_backgrounded_and_stopped(open_page, device, host):
    session = host.run("claude", "[[run touch log; tail -f log]][[say went on]]")
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    button(page, "Allow once").click()
    button(page, "Run in background").click()
    host.until_said(session, "went on")
    assert "tail -f log" in host.cli("tasks", session).stdout
    assert "No task nope" in host.cli("tasks", session, "stop", "nope", status=1).stderr

    button(page, "1 task").click()
    dialog = page.get_by_role("dialog", name="Running tasks")
    expect(dialog).to_contain_text("In the background")
    assert_accessible(page)
    button(dialog, "Stop task").click()
    expect(dialog).to_contain_text("No task is running.")


def test_a_review_is_asked_for_and_its_findings_link_to_the_code(open_page, device, host):
    make_repository(host.project)
    place = {"absolute_file_path": str(host.project / "src/app.txt"), "line_range": {"start": 1, "end": 1}}
    finding = {"title": "[P1] Off by one", "body": "It skips one.", "confidence_score": 1, "code_location": place}
    verdict = {"overall_correctness": "patch is incorrect", "overall_explanation": "No.", "overall_confidence_score": 1}
    report = json.dumps({"findings": [{**finding, "priority": 1}], **verdict})
    session = host.run("codex")
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    page.locator("main").get_by_role("button", name="Session actions").click()
    page.get_by_role("menuitem", name="Review code…").click()
    dialog = page.get_by_role("dialog", name="Review code")
    dialog.get_by_label("Something else").check()
    dialog.get_by_label("Instructions").fill(f"[[say {report}]]")
    assert_accessible(page)
    button(dialog, "Start review").click()

    answer = page.locator("[data-kind=assistant]")
    expect(answer.locator("li strong")).to_have_text("[P1] Off by one")
    expect(answer.get_by_role("link", name="src/app.txt:1")).to_be_visible()
