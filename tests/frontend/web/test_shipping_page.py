"""Committing, merging and pushing on the page."""

from pathlib import Path

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, rows
from tests.support.repository import git, make_published_repository


def test_work_is_committed_merged_and_pushed(page, host):
    remote = make_published_repository(host.project)
    session = host.run("demo", "Hello", worktree=True)
    host.wait(session)
    tree = Path(host.summary(session)["cwd"])
    for name in ("<b>kept.txt", "scratch.txt", "src/app.txt"):
        (tree / name).write_text("new")
    page.goto(f"sessions/{session}/changes")
    dialog = page.get_by_role("dialog")

    button(page, "Commit").click()
    dialog.get_by_role("textbox", name="Commit message").fill("Keep <i>this")
    dialog.get_by_role("checkbox", name="scratch.txt").uncheck()
    (tree / "late.txt").touch()
    assert_accessible(page)
    button(dialog, "Commit 2 files").click()
    expect(dialog).to_have_count(0)
    assert git(tree, "show", "--name-only", "--format=") == "<b>kept.txt\nsrc/app.txt"

    (host.project / "src/app.txt").write_text("by hand")
    button(page, "Merge").click()
    expect(dialog).to_contain_text("2 uncommitted files are not included.")
    button(dialog, "Merge").click()
    expect(dialog.get_by_role("alert")).to_contain_text("uncommitted changes: src/app.txt")
    git(host.project, "restore", ".")
    button(dialog, "Merge").click()
    expect(dialog).to_have_count(0)

    button(page, "Push").click()
    dialog.get_by_role("checkbox", name="Open a pull request").check()
    assert_accessible(page)
    dialog.get_by_role("checkbox", name="Open a pull request").uncheck()
    button(dialog, "Push").click()
    expect(dialog).to_have_count(0)
    assert git(remote, "rev-parse", f"outrider/{session}") == git(host.project, "rev-parse", "main")
    page.goto(f"sessions/{session}")
    expect(rows(page, "git")).to_contain_text(["Keep <i>this", "into main", "to origin/outrider/"])
