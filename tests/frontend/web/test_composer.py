"""Drafts, attachments, file names and earlier prompts, against real hosts."""

import pytest
from playwright.sync_api import expect

from gateway.version import MAX_ATTACHMENT
from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import DESKTOP, PHONE, PIXEL, button, composer, rows
from tests.support.waiting import until

GIVE_IMAGE = """(field, [how, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], `${how}.png`, { type: "image/png" }));
    const init = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
    field.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
}"""
EARLIER = "An earlier prompt [[say Done]]"
NOTES = {"name": "<b>notes.txt", "mimeType": "text/plain", "buffer": b"some notes"}


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def visit(page, session):
    page.goto(f"sessions/{session}")
    return page


def stored_text(host, key):
    return host.get(f"/drafts/{key}")["content"]["text"]


def chips(page):
    return page.locator(".prompt-box .attachment a")


def test_two_devices_share_a_draft(open_page, host):
    session = host.run("demo")
    laptop, phone = (visit(open_page(**device), session) for device in (DESKTOP, PHONE))
    composer(laptop).fill("Fix the bug")
    expect(composer(phone)).to_have_value("Fix the bug")

    composer(laptop).press("Home")
    laptop.keyboard.type("Now: ")
    expect(composer(phone)).to_have_value("Now: Fix the bug")
    composer(phone).fill("Hi. Now: Fix the bug")
    expect(composer(laptop)).to_have_value("Hi. Now: Fix the bug")
    laptop.keyboard.type("please ")
    expect(composer(phone)).to_have_value("Hi. Now: please Fix the bug")

    phone.route("**/drafts/*", lambda call: call.abort())
    composer(phone).fill("Hi. Now: please Fix the bug offline")
    composer(laptop).fill("Now: please Fix the bug")
    until(lambda: stored_text(host, session) == "Now: please Fix the bug")
    phone.reload()
    expect(phone.get_by_text("only on this device")).to_be_visible()
    expect(composer(phone)).to_have_value("Hi. Now: please Fix the bug offline")
    phone.unroute("**/drafts/*")
    for page in (phone, laptop):
        expect(composer(page)).to_have_value("Now: please Fix the bug offline")

    composer(laptop).press("End")
    input_method = laptop.context.new_cdp_session(laptop)
    input_method.send("Input.imeSetComposition", {"text": "にほん", "selectionStart": 3, "selectionEnd": 3})
    expect(composer(phone)).to_have_value("Now: please Fix the bug offlineにほん")
    composer(phone).fill("Fix the bug offlineにほん")
    until(lambda: stored_text(host, session) == "Fix the bug offlineにほん")
    composer(laptop).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(composer(laptop)).to_have_value("Now: please Fix the bug offlineにほん")
    input_method.send("Input.insertText", {"text": "日本"})
    composer(laptop).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    for page in (laptop, phone):
        expect(composer(page)).to_have_value("Fix the bug offline日本")

    phone.locator(".prompt-box input[type=file]").set_input_files(NOTES)
    expect(chips(laptop)).to_contain_text([NOTES["name"]])
    button(phone, "Send").tap()
    for page in (laptop, phone):
        expect(rows(page, "user")).to_contain_text(["Fix the bug offline日本"])
        expect(composer(page)).to_have_value("")
        expect(chips(page)).to_have_count(0)
    assert host.get(f"/drafts/{session}")["content"] == {"text": "", "attachments": []}


def test_files_names_and_history_on_a_remote_host(open_page, fleet, device, tmp_path):
    hub, far = fleet.hub, fleet.add("far")
    (far.project / "docs").mkdir()
    (far.project / "docs" / "my plan.md").touch()
    (far.project / "main.py").touch()
    session = fleet.run(far, EARLIER, harness="demo")
    page = visit(open_page(hub, **device), session)
    field, picker = composer(page), page.locator(".prompt-box input[type=file]")

    field.press_sequentially("See @")
    expect(page.get_by_role("option")).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("option", name="my plan.md").click()
    field.press_sequentially("@mpy")
    expect(page.get_by_role("option")).to_have_text(["main.py"])
    field.press("Enter")
    typed = 'See @"docs/my plan.md" @main.py '
    expect(field).to_have_value(typed)

    field.press("Control+Home")
    field.press("ArrowUp")
    expect(field).to_have_value(EARLIER)
    field.press("ArrowDown")
    expect(field).to_have_value(typed)
    button(page, "Earlier prompts").click()
    page.get_by_role("dialog").get_by_role("button", name=EARLIER).click()
    typed = f"{EARLIER}\n{typed}"
    expect(field).to_have_value(typed)

    with (tmp_path / "huge.bin").open("wb") as huge:
        huge.truncate(MAX_ATTACHMENT + 1)
    picker.set_input_files(huge.name)
    expect(page.get_by_role("alert")).to_have_text("huge.bin is larger than the limit of 50 MiB.")
    for how in ("paste", "drop"):
        field.evaluate(GIVE_IMAGE, [how, list(PIXEL)])
    expect(chips(page)).to_have_count(2)
    button(page, "Remove drop.png").click()
    page.route("**/attachments?*", lambda call: call.abort(), times=1)
    picker.set_input_files(NOTES)
    button(page, "Try again").click()
    expect(chips(page)).to_have_count(2)

    page.route("**/prompts", lambda call: call.abort(), times=1)
    button(page, "Send").click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.reload()
    expect(field).to_have_value(typed)
    expect(chips(page)).to_contain_text(["paste.png", NOTES["name"]])
    button(page, "Send").click()
    expect(rows(page, "user").get_by_alt_text("paste.png")).to_have_js_property("naturalWidth", 1)
    with page.expect_download() as download:
        rows(page, "user").get_by_role("link", name=NOTES["name"]).click()
    assert download.value.path().read_bytes() == NOTES["buffer"]
    expect(field).to_have_value("")


def test_the_new_session_form_and_resend_carry_files(page, host):
    page.goto("new")
    page.get_by_role("textbox", name="Prompt").fill("[[ask Which?]]")
    page.reload()
    page.locator("input[name=harness][value=demo]").check()
    page.get_by_role("combobox", name="Folder").fill(str(host.project))
    page.locator(".prompt-box input[type=file]").set_input_files(NOTES)
    page.keyboard.press("Control+,")
    page.keyboard.press("c")
    page.keyboard.press("Enter")
    expect(rows(page, "user")).to_contain_text([NOTES["name"]])
    assert host.get("/drafts/@new")["content"] == {"text": "", "attachments": []}

    [session] = host.get("/sessions")
    host.wait(session["id"])
    [first] = host.items(session["id"], "user")
    assert first["text"] == "[[ask Which?]]"
    host.send(session["id"], "again", attachments=first["attachments"])
    button(page, "Stop").click()
    button(page, "Resend").click()
    expect(rows(page, "user")).to_have_count(3)
    assert host.items(session["id"], "user")[-1]["attachments"] == first["attachments"]
