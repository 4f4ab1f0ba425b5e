"""Rewind, redo and fork on the page."""

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, composer, rows


def test_a_prompt_is_rewound_redone_and_forked(open_page, host, device):
    session = host.run("demo", "[[say one]]", title="Trunk")
    host.wait(session)
    host.send(session, "[[say two]]")
    host.wait(session)
    (note := host.project / "<b>note.txt").touch()
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    dialog = page.get_by_role("dialog")

    button(page, "Rewind or fork here").last.click()
    page.get_by_role("menuitem", name="Rewind to before this").click()
    dialog.get_by_role("radio", name="Conversation and files").check()
    expect(dialog).to_contain_text(note.name)
    assert_accessible(page)
    (late := host.project / "late.txt").touch()
    button(dialog, "Rewind").click()
    expect(dialog).to_contain_text(late.name)
    assert note.exists()
    button(dialog, "Rewind").click()
    expect(composer(page)).to_have_value("[[say two]]")
    expect(rows(page, "user")).to_have_count(1)
    assert not note.exists()

    (host.project / "since.txt").touch()
    button(page, "Redo").click()
    expect(dialog).to_contain_text("since.txt")
    button(dialog, "Redo").click()
    expect(rows(page, "user")).to_have_count(2)
    expect(composer(page)).to_have_value("")
    assert note.exists()

    button(page, "Rewind or fork here").last.click()
    page.get_by_role("menuitem", name="Fork before this").click()
    button(dialog, "Fork").click()
    expect(rows(page, "notice").last).to_contain_text("Forked from “Trunk”")
    expect(rows(page, "user")).to_have_count(1)
    expect(composer(page)).to_have_value("[[say two]]")
