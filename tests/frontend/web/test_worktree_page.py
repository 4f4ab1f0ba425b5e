"""Worktrees on the page."""

from pathlib import Path

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, expect_state
from tests.support.repository import commit, make_repository


def test_a_worktree_is_started_shown_and_removed(page, host):
    make_repository(host.project)
    host.run("demo", title="Plain")
    page.get_by_role("link", name="New session").click()
    page.get_by_role("combobox", name="Folder").fill(str(host.project))
    page.get_by_role("textbox", name="Prompt").fill("Apart")
    page.get_by_role("checkbox", name="Work in a new git worktree").check()
    button(page, "Start").click()
    chip = page.locator("[data-chip=worktree]")
    expect(chip).to_contain_text("outrider/")
    expect(page.locator(".session-list")).not_to_contain_text("worktrees")
    expect(page.locator(".session-list").get_by_text("project", exact=True)).to_have_count(1)

    host.wait("Apart")
    tree = Path(host.post("/sessions/Apart/close")["cwd"])
    expect_state(page, "Stopped")
    commit(tree, "feature.txt")
    (tree / "<b>notes.txt").touch()
    button(page, "Actions for Apart").click()
    page.get_by_role("menuitem", name="Remove worktree").click()
    expect(page.get_by_role("dialog")).to_contain_text("<b>notes.txt")
    expect(page.get_by_role("dialog")).to_contain_text("Add feature.txt")
    assert_accessible(page)
    assert tree.exists()
    button(page, "Remove anyway").click()
    expect(chip).to_have_text("Worktree removed")
    assert not tree.exists()
