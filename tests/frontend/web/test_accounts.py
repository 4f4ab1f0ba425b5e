from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button


def test_an_account_is_added_pooled_used_and_changed(open_page, device, host, model):
    page = open_page(**device)
    page.goto("accounts")
    section, dialog = page.get_by_role("region", name="Claude Code"), page.get_by_role("dialog")
    button(section, "Add account").click()
    dialog.get_by_label("Name").fill("work")
    dialog.locator("input[type=password]").fill("dummy-from-the-page")
    assert_accessible(page)
    button(dialog, "Save").click()
    button(section, "New pool").click()
    dialog.get_by_label("Name").fill("team")
    for label in ("work", "default", "Move a conversation"):
        dialog.get_by_label(label).check()
    button(dialog, "Save").click()
    expect(section.get_by_role("listitem", name="team")).to_contain_text("work, default · moves conversations")
    assert_accessible(page)

    page.goto("new")
    page.get_by_role("radio", name="Claude Code").check()
    page.get_by_role("combobox", name="Account").select_option("team")
    page.get_by_label("Folder").first.fill(str(host.project))
    page.get_by_role("textbox", name="Prompt").or_(page.locator("textarea")).fill("hello")
    page.locator("button[type=submit].primary").click()
    expect(page.get_by_text("echo: hello")).to_be_visible()
    assert model.keys == ["dummy-from-the-page"]
    host.wait(host.get("/sessions")[0]["id"])
    button(page, "team (work)").click()
    dialog.get_by_role("combobox", name="Account").select_option("default")
    button(dialog, "Save").click()
    expect(page.locator("[data-chip=account]")).to_contain_text("default")
    page.locator(".message-details button").last.click()
    expect(page.locator(".message-details dl")).to_contain_text("Accountwork")
