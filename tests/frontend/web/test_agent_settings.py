from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button
from tests.support.agent_files import denying
from tests.support.waiting import until
from wrappers.timeline.timeline import REDACTED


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


def test_restart_rules_and_settings_for_a_new_session(open_page, device, host, tmp_path):
    with denying(tmp_path / "home", "deploy --token=hunter2 <b>"):
        session = host.run("claude", "[[say hello]]")
        host.wait(session)
        page = open_page(**device)
        page.goto(f"sessions/{session}")
        page.locator("[data-chip=model] button").click()
        dialog = page.get_by_role("dialog")
        style = dialog.get_by_label("Response style")
        expect(style).to_have_value("default")
        host.cli("settings", session, "style", "Concise")
        expect(style).to_have_value("Concise")
        style.select_option(label="The agent's default")
        dialog.get_by_label("Brief").select_option("on")
        button(dialog, "Apply").click()
        expect(dialog.locator("[data-setting=style]")).to_contain_text("In effect: default")
        expect(page.locator("[data-chip=restart]")).to_have_text("Restart pending")
        button(dialog, "Restart the agent").click()
        expect(dialog.locator("[data-setting=brief]")).to_contain_text("In effect: on")
        button(dialog, "Close").click()

        host.wait(session)
        page.keyboard.press("Control+k")
        page.keyboard.type("Permission rules")
        page.get_by_role("option", name="Permission rules", exact=True).click()
        expect(dialog.get_by_role("row").last).to_have_text(f"DenyBash(deploy --token={REDACTED} <b>)user")
        assert_accessible(page)

    page.goto("new")
    page.get_by_text("Agent settings").click()
    page.get_by_label("Permission mode").select_option("plan")
    button(page, "Start").click()
    until(lambda: "plan" in [each["agent"]["mode"] for each in host.get("/sessions")])
