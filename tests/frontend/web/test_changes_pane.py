"""The Changes pane."""

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.support.waiting import until

EDITS = r"""python open("app.py", "w").write("one\n<b>two</b>\n"); open("long.txt", "w").write("line\n" * 600)"""


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_a_turn_links_to_its_diff_and_a_comment_becomes_a_prompt(open_page, host, device):
    (host.project / "app.py").write_text("one\n2\n")
    session = host.run("claude", EDITS)
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    page.get_by_role("link", name="2 files +601 \N{MINUS SIGN}1").click()
    expect(page.locator(".diff-line code")).to_have_text(["@@ -1,2 +1,2 @@", "one", "2", "<b>two</b>"])
    assert_accessible(page)

    button(page, "Comment on line 1").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("textbox", name="Comment").fill("No markup here.")
    button(page, "Send to the agent").click()
    until(lambda: host.texts(session, "user")[1:] == ["About app.py, line 2:\n```\n<b>two</b>\n```\nNo markup here."])

    page.get_by_text("long.txt", exact=True).click()
    button(page, "Show more (101 lines left)").click()
    expect(button(page, "Comment on line 600")).to_be_attached()
    scope = page.get_by_role("combobox", name="Changes of")
    scope.select_option("2")
    expect(page.get_by_text("No file has changed.")).to_be_visible()
    (host.project / "by-hand").touch()
    scope.select_option(label="Whole session")
    expect(page.locator(".changed-path")).to_have_text(["app.py", "by-hand", "long.txt"])
