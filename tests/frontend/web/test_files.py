"""The Files pane and the file pane, on the folder of a remote host."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import PIXEL, button, composer
from tests.support.fleet import Fleet
from tests.support.waiting import until

SOURCE = "".join(f"value_{number} = {number}\n" for number in range(1, 301))


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("fleet")) as fleet:
        fleet.add("far")
        yield fleet.hub


@pytest.fixture
def work(host, tmp_path):
    folder = tmp_path / "work"
    (folder / "src").mkdir(parents=True)
    (folder / "src" / "a.py").write_text(SOURCE)
    session = host.run("claude", host="far", cwd=str(folder))
    return SimpleNamespace(folder=folder, session=session, url=f"sessions/{session}")


def entry(page, name):
    return page.get_by_role("treeitem").filter(has=page.get_by_text(name, exact=True))


def editor(page):
    return page.locator(".cm-content")


def type_at_end(page, text):
    editor(page).press("Control+End")
    page.keyboard.type(text)
    expect(page.locator(".file-state")).to_have_text("Unsaved")


def expect_saved(page):
    expect(page.locator(".file-state")).to_have_text("Saved")


def test_browsing_uploading_and_downloading(open_page, device, host, work):
    (work.folder / "<b>odd #?%").write_bytes(b"\0binary")
    page = open_page(**device)
    page.goto(work.url)
    button(page, "Browse files").click()
    entry(page, "src").click()
    expect(entry(page, "a.py")).to_be_visible()

    host.send(work.session, "python open('src/made.txt', 'w').close()")
    expect(entry(page, "made.txt")).to_be_visible()

    with page.expect_file_chooser() as chooser:
        button(page, "Upload").click()
    chooser.value.set_files([{"name": name, "mimeType": "text/plain", "buffer": b"new"} for name in ("b", "a.py")])
    expect(entry(page, "b")).to_be_visible()
    expect(button(page, "Replace")).to_be_visible()
    assert (work.folder / "src/a.py").read_text() == SOURCE
    assert_accessible(page)
    button(page, "Replace").click()
    until(lambda: (work.folder / "src/a.py").read_text() == "new")

    dragged = page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['x'], 'drop')); return d }"
    )
    entry(page, "work").dispatch_event("drop", {"dataTransfer": dragged})
    expect(entry(page, "drop")).to_have_attribute("aria-level", "2")
    assert (work.folder / "drop").read_text() == "x"

    entry(page, "<b>odd #?%").click()
    expect(page.get_by_text("This file is not text")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download (7 B)").click()
    assert download.value.path().read_bytes() == b"\0binary"


def test_the_tree_by_keyboard_and_in_pages(page, work):
    for number in range(510):
        (work.folder / "src" / f"f{number:03}").touch()
    page.goto(work.url)
    expect(composer(page)).to_be_visible()
    page.keyboard.press("Control+,")
    page.keyboard.press("e")
    expect(entry(page, "src")).to_be_visible()
    expect(entry(page, "work")).to_be_focused()
    page.keyboard.press("s")
    expect(entry(page, "src")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(entry(page, "Show more (11 left)")).to_be_attached()
    for key, focused in [("End", "Show more (11 left)"), ("Enter", "f498")]:
        page.keyboard.press(key)
        expect(entry(page, focused)).to_be_focused()
    expect(entry(page, "f509")).to_be_attached()
    page.keyboard.press("ArrowDown")
    expect(entry(page, "f499")).to_be_focused()
    page.keyboard.press("Enter")
    expect(editor(page)).to_have_attribute("aria-label", "f499")
    expect(editor(page)).to_be_focused()


def test_a_path_in_the_chat_opens_at_its_line(open_page, device, host, work):
    host.send(work.session, "python say('See `src/a.py:200`, not `console.log`.')")
    page = open_page(**device)
    page.goto(work.url)
    page.locator(".markdown").get_by_role("link").click()
    for _ in ("followed", "reloaded"):
        line = page.locator(".cm-activeLine")
        expect(line).to_have_text("value_200 = 200")
        expect(line).to_be_in_viewport()
        expect(line.locator("span").last).to_have_text("200")  # the language has come
        assert page.url.endswith("/file/src/a.py?line=200")
        page.reload()
    expect(editor(page)).to_be_visible()
    assert_accessible(page)


def test_editing_keeps_the_format_and_survives_a_conflict(open_page, device, work):
    file = work.folder / "notes.txt"
    file.write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    page = open_page(**device)
    page.goto(f"{work.url}/file/notes.txt")
    type_at_end(page, "\nthree")
    page.get_by_role("link", name="Show in Files").click()
    expect(entry(page, "notes.txt")).to_have_attribute("aria-selected", "true")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    entry(page, "notes.txt").click()
    editor(page).press("Control+s")
    expect_saved(page)
    assert file.read_bytes() == b"\xef\xbb\xbfone\r\ntwo\r\nthree"

    type_at_end(page, " mine")
    file.write_text("theirs\n")
    button(page, "Save").click()
    expect(button(page, "Overwrite")).to_be_visible()
    assert_accessible(page)
    button(page, "Reload").click()
    expect(editor(page)).to_have_text("theirs")
    button(page, "Restore my text").click()
    expect(editor(page)).to_contain_text("three mine")
    file.write_text("theirs again\n")
    button(page, "Save").click()
    button(page, "Overwrite").click()
    expect_saved(page)
    assert file.read_bytes() == b"one\ntwo\nthree mine"
    assert page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_closing_a_tab_warns_and_keeps_the_edits(page, work):
    page.goto(f"{work.url}/file/src/a.py")
    type_at_end(page, "# kept?")
    page.keyboard.press("Control+,")
    page.keyboard.press("x")
    expect(editor(page)).to_be_hidden()
    button(page, "Reopen").click()
    expect(editor(page)).to_contain_text("# kept?")


def test_mixed_endings_are_kept_and_other_encodings_are_read_only(page, work):
    (work.folder / "mixed").write_bytes(b"a\r\nb\nc\rd")
    (work.folder / "latin").write_bytes(b"caf\xe9")
    page.goto(f"{work.url}/file/mixed")
    type_at_end(page, "e")
    button(page, "Save").click()
    expect_saved(page)
    assert (work.folder / "mixed").read_bytes() == b"a\r\nb\nc\rde"
    page.goto(f"{work.url}/file/latin")
    expect(page.get_by_text("not UTF-8")).to_be_visible()
    editor(page).press("x")
    expect(editor(page)).to_have_text("caf\ufffd")


def test_each_kind_of_file_has_its_viewer(page, work):
    (work.folder / "src/read.md").write_text("# Title\n\n<img src=x>\n\nsoft\nbreak [picture](../p.png)")
    (work.folder / "p.png").write_bytes(PIXEL)
    (work.folder / "huge.log").write_bytes(b"x" * (6 << 20))
    page.goto(f"{work.url}/file/src/read.md")
    button(page, "Source").click()
    expect(editor(page)).to_contain_text("# Title")
    button(page, "Preview").click()
    expect(page.get_by_role("heading", name="Title")).to_be_visible()
    expect(page.get_by_text("<img src=x>")).to_be_visible()
    expect(page.locator(".markdown br")).to_be_hidden()
    page.get_by_role("link", name="picture").click()
    expect(page.get_by_role("img", name="p.png")).to_have_js_property("naturalWidth", 1)
    for path, words in [("huge.log", "too large to show"), ("absent", "No such file")]:
        page.goto(f"{work.url}/file/{path}")
        expect(page.get_by_text(words)).to_be_visible()
