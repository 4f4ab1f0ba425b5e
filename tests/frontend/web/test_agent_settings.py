from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button


def test_the_model_chip_changes_settings(open_page, device, host):
    session = host.run("claude", "[[say hello]]")
    host.wait(session)
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    chip = page.locator("[data-chip=model] button")
    chip.click()
    dialog = page.get_by_role("dialog", name="Agent settings")
    dialog.get_by_label("Model", exact=True).select_option("opus")
    dialog.get_by_label("Effort", exact=True).select_option(label="Another value…")
    dialog.get_by_label("Another value for Effort").fill("heroic")
    dialog.get_by_label("Permission mode").select_option(label="Accept edits (acts without asking)")
    button(dialog, "Apply").click()

    expect(dialog.locator("[data-setting=mode]")).to_contain_text("In effect: acceptEdits")
    expect(dialog.get_by_role("alert")).to_contain_text("did not take heroic")
    assert_accessible(page)
    button(dialog, "Close").click()
    expect(chip).to_contain_text("opus")
    expect(chip).to_be_focused()
