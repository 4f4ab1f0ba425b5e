from playwright.sync_api import expect

from tests.frontend.web.driver import rows
from tests.plugins.support import EXAMPLES, change, install


def test_the_sidebar_names_a_harness_that_only_a_member_has(open_page, fleet):
    far = fleet.add("far")
    install(fleet.hub, EXAMPLES / "harness", hosts=["far"])
    fleet.run(far, harness="parrot")
    expect(open_page(fleet.hub).locator(".entry-detail")).to_contain_text(["· Parrot"])


def test_a_plugins_harness_comes_and_goes_in_the_open_form(page, host):
    page.goto("new")
    expect(page.locator("input[name=harness][value=demo]")).to_be_attached()
    parrot = page.locator("input[name=harness][value=parrot]")
    install(host, EXAMPLES / "harness")
    expect(parrot).to_be_attached()
    change(host, "example.harness", enabled=False)
    expect(parrot).to_have_count(0)
    change(host, "example.harness", enabled=True)
    parrot.check()
    page.get_by_role("combobox", name="Folder").fill(str(host.project))
    page.get_by_role("textbox", name="Prompt").fill("Pieces of eight")
    page.keyboard.press("Enter")
    expect(rows(page, "assistant")).to_contain_text(["Pieces of eight"])
