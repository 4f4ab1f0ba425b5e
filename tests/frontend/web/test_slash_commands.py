"""Slash commands and the health chip, on Claude Code."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import PHONE, button, composer, expect_state, rows, send, start


def test_commands_complete_and_a_later_window_sees_what_failed(page, open_page, host):
    home = Path(host.environment["HOME"])
    (home / ".claude.json").write_text(json.dumps({"mcpServers": {"<b>gone": {"command": "/no/such"}}}))
    (home / ".claude/commands").mkdir(parents=True)
    start(page, host.project, "[[say ready]]", "claude")
    expect(rows(page, "turn")).to_have_count(1)
    options = page.get_by_role("listbox", name="Commands").get_by_role("option")
    composer(page).fill("/co")
    expect(options.first).to_contain_text("/compact")
    assert_accessible(page)

    (home / ".claude/commands/greet.md").write_text("---\nargument-hint: NAME\n---\n[[say hello]]")
    send(page, "/reload-skills ")
    expect(rows(page, "turn")).to_have_count(2)
    expect_state(page, "Idle")
    composer(page).fill("/gree")
    expect(options).to_contain_text(["/greetNAME"])
    composer(page).press("Tab")
    expect(composer(page)).to_have_value("/greet ")
    composer(page).press("Enter")
    expect(rows(page, "assistant").last).to_contain_text("hello")

    later = open_page(**PHONE)
    later.goto(page.url)
    button(later, "1 not loaded").tap()
    expect(later.get_by_role("dialog")).to_contain_text("MCP server <b>goneENOENT")
    assert_accessible(later)
