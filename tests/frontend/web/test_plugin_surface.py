"""A plugin's slash commands, prompts and notices in the page."""

from playwright.sync_api import expect

from tests.frontend.web.driver import composer, rows, start
from tests.plugins.support import install, write_plugin


def test_a_plugin_is_named_wherever_it_speaks(page, host, tmp_path):
    start(page, host.project, "[[say ready]]")
    expect(rows(page, "turn")).to_have_count(1)
    commands = [{"name": "greet", "description": "Says hello", "prompt": "[[say Hello, $ARGUMENTS]]"}]
    capabilities = ["notices", "sessions.prompt"]
    install(host, write_plugin(tmp_path, capabilities=capabilities, contributes={"slash_commands": commands}))

    composer(page).fill("/gre")
    expect(page.get_by_role("listbox", name="Commands").get_by_role("option")).to_have_text(["/greetSays hello"])
    composer(page).press("Tab")
    expect(composer(page)).to_have_value("/greet ")
    composer(page).press_sequentially("Ada")
    composer(page).press("Enter")
    expect(rows(page, "assistant").last).to_contain_text("Hello, Ada")
    expect(composer(page)).to_have_value("")

    host.post("/plugins/acme.hello/calls/sessions.prompt", session=host.get("/sessions")[0]["id"], text="[[say on]]")
    expect(rows(page, "user").last).to_contain_text("From the plugin acme.hello[[say on]]")
    host.post("/plugins/acme.hello/calls/notices.show", text="<b>Done</b>", level="error")
    expect(page.get_by_text("acme.hello: <b>Done</b>")).to_be_visible()
