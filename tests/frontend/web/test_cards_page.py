from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, decide, rows
from tests.wrappers.test_claude import tool
from wrappers.timeline.items import Option, Question, Request


def test_a_sent_file_opens_and_the_context_chip_compacts(open_page, device, host, model):
    host.environment["CLAUDE_CODE_BRIEF"] = "1"
    host.restart()
    (host.project / "report.md").write_text("# Tides")
    session = host.run(
        "claude", tool("SendUserMessage", message="**Done**", attachments=["report.md"], status="normal")
    )
    host.wait(session)
    [memory] = host.summary(session)["agent"]["memory_paths"]
    host.send(session, f"[[write {memory}tides.md High at six]]")
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    expect(rows(page, "tool").locator(".tag")).to_have_text("Memory")

    model.before_summary("[[gate go]]")
    page.locator("[data-chip=context] button").click()
    expect(page.get_by_role("dialog", name="Context")).to_contain_text(memory)
    assert_accessible(page)
    button(page, "Compact context").click()
    expect(rows(page, "compaction")).to_contain_text("Compacting the context")
    model.open("go")
    rows(page, "compaction").get_by_text("Context compacted").click()
    expect(rows(page, "compaction")).to_contain_text("scripted summary")
    assert_accessible(page)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download report.md").click()
    assert download.value.path().read_text() == "# Tides"
    rows(page, "message").get_by_role("link", name="report.md", exact=True).click()
    expect(page.get_by_role("heading", name="Tides")).to_be_visible()


def test_half_given_answers_outlast_a_reload_but_secrets_do_not(page, stage):
    questions = (
        Question("colour", "Colour", options=(Option("Red"),), multiple=True),
        Question("key", "Key", secret=True),
    )
    stage.show([Request("Questions", questions=questions)], state="requires_action")
    page.get_by_role("checkbox", name="Red").check()
    page.locator("input[type=password]").fill("hunter2")
    page.get_by_label("Something else").fill("Teal")
    assert "hunter2" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    page.reload()
    expect(page.locator("input[type=password]")).to_have_value("")
    page.locator("input[type=password]").fill("hunter3")
    body = stage.posted("answer", lambda: decide(page, "once"))
    assert body["answers"] == {"colour": ["Red", "Teal"], "key": ["hunter3"]}
