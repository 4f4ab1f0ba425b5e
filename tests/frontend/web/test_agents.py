"""The real agents, driven wholly through the page."""

import json

import pytest
from playwright.sync_api import expect

from tests.frontend.web.driver import PIXEL, button, decide, expect_state, rows, start
from tests.support.waiting import until


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode", "gemini"])
def test_a_turn_with_an_approval(page, host, harness):
    start(page, host.project, "[[run touch made]] [[say It is **made**.]]", harness)
    expect(page.locator(".request")).to_contain_text("touch made")
    expect_state(page, "Needs you")
    assert not (host.project / "made").exists()

    decide(page, "once")
    expect(rows(page, "turn")).to_contain_text("Done in")
    expect(rows(page, "assistant").locator("strong")).to_have_text("made")
    expect(rows(page, "tool").get_by_role("img", name="done")).to_be_visible()
    expect_state(page, "Idle")
    assert (host.project / "made").exists()


def test_a_real_edit_leads_to_its_line(page, host):
    file = host.project / "a.txt"
    file.write_text("".join(f"line {number}\n" for number in range(1, 100)))
    read = {"file_path": str(file)}
    edit = {**read, "old_string": "line 80", "new_string": "edited"}
    start(page, host.project, f"[[tool Read {json.dumps(read)}]] [[tool Edit {json.dumps(edit)}]]", "claude")
    decide(page, "once")
    expect_state(page, "Idle")
    link = rows(page, "tool").locator(".diff").get_by_role("link", name="a.txt")
    folds = page.locator(".chat details:not([open]) > summary")
    until(lambda: folds.evaluate_all("folds => folds.forEach(fold => fold.click())") or link.is_visible())
    link.click()
    expect(page.locator(".cm-activeLine")).to_have_text("line 77")  # a hunk begins with three lines of context
    expect(page.locator(".cm-content")).to_contain_text("edited")


def test_an_image_and_a_question(page, host):
    page.locator("input[name=harness][value=claude]").check()
    expect(page.locator(".callout")).to_contain_text("programmatic")
    page.locator("input[type=file]").set_input_files({"name": "dot.png", "mimeType": "image/png", "buffer": PIXEL})
    expect(page.locator(".attachment img")).to_have_js_property("naturalWidth", 1)
    start(page, host.project, "[[ask Which colour?]]", "claude")
    expect(rows(page, "user").get_by_alt_text("dot.png")).to_have_js_property("naturalWidth", 1)

    page.get_by_role("radio", name="Blue").check()
    decide(page, "once")
    expect(rows(page, "assistant")).to_contain_text("Blue")
    expect(button(page, "Stop")).to_be_hidden()
