"""The life cycle of plugins in the page, with real servers on a real fleet."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import DESKTOP, PHONE, button
from tests.plugins.support import EXAMPLES, configure, install, listed, write_plugin

SERVER = """
import json, sys

def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

print("<b>listening</b>", file=sys.stderr)
send(id=1, method="status.set", params={"text": "Open", "url": "https://gate.example/"})
for request in map(json.loads, sys.stdin):
    if {"id", "method"} <= request.keys():
        send(id=request["id"], result="<i>Who is there?</i>")
"""
GATE = {
    "name": "<u>Gate</u>",
    "runs_on": "hosts",
    "server": ["python3", "server.py", "two words"],
    "module": "page.js",
    "files": {"server.py": SERVER, "page.js": "export function activate() {}"},
    "contributes": {
        "operations": [{"id": "knock", "title": "Knock"}],
        "settings": [
            {"id": "token", "title": "Token", "default": "", "secret": True},
            {"id": "port", "title": "Port", "default": 7000},
            {"id": "mode", "title": "Mode", "default": "tcp", "choices": ["tcp", "udp"]},
            {"id": "loud", "title": "Loud", "default": False, "description": "Logs every knock."},
        ],
    },
}


@pytest.fixture
def host(fleet):
    return fleet.hub


def test_plugins_are_consented_to_set_run_on_another_host_updated_and_unparked(open_page, fleet, host, tmp_path):
    fleet.add("far")
    install(
        host, write_plugin(tmp_path, "acme.broken", server=["sh", "-c", "exit 3"], contributes={"background": True})
    )
    folder = write_plugin(tmp_path, capabilities=["settings"], **GATE)
    page = open_page(**DESKTOP)
    dialog = page.get_by_role("dialog")
    button(page, "More").click()
    page.get_by_role("menuitem", name="Plugins").click()
    button(page, "Install a plugin").click()
    page.get_by_label("Source").fill(str(tmp_path / "nowhere"))
    button(page, "Review").click()
    expect(dialog.get_by_role("alert")).to_contain_text("nowhere")
    page.get_by_label("Source").fill(str(folder))
    page.keyboard.press("Enter")

    expect(dialog).to_have_accessible_name("Install <u>Gate</u>?")
    expect(dialog).to_contain_text('python3 server.py "two words"')
    expect(dialog).to_contain_text("Read its own settings.")
    page.get_by_role("checkbox", name="far").check()
    expect(dialog).to_contain_text("Confined on far")
    shown = dialog.text_content()
    assert listed(host) is None
    button(page, "Install").click()
    expect(page.get_by_text("It is not trusted, so it does not run.")).to_be_visible()
    assert listed(host)["digest"] in shown

    far = page.get_by_role("listitem", name="far")
    far.get_by_role("button", name="Knock").click()
    expect(far.get_by_role("status")).to_contain_text("<i>Who is there?</i>")
    expect(far.get_by_role("link")).to_have_attribute("href", "https://gate.example/")
    expect(page.get_by_role("listitem", name="hub")).to_contain_text("Starts when needed")
    far.get_by_text("Log").click()
    expect(far.get_by_role("log")).to_contain_text("<b>listening</b>")

    page.get_by_role("textbox", name="Token").fill("hunter2")
    page.get_by_role("spinbutton", name="Port").fill("7001")
    page.get_by_role("combobox", name="Mode").select_option("udp")
    page.get_by_role("checkbox", name="Loud").check()
    button(page, "Save").click()
    expect(page.get_by_placeholder("Set, and never shown")).to_have_value("")
    page.get_by_role("group", name="plugin.acme.hello.mode").get_by_role("button", name="Use the default").click()
    button(page, "Save").click()
    expect(button(page, "Save")).to_be_disabled()
    assert listed(host)["settings"] == {"port": 7001, "mode": "tcp", "loud": True}
    assert listed(host)["secrets_set"] == ["token"]

    button(page, "Trust").click()
    dialog.get_by_role("button", name="Trust").click()
    expect(button(page, "Withdraw trust")).to_be_visible()
    write_plugin(tmp_path, version="1.1.0", capabilities=["settings", "network"], **GATE)
    button(page, "Update").click()
    expect(dialog.locator(".plugin-point:has(.tag)")).to_contain_text("New Use the network")
    expect(page.get_by_role("checkbox", name="far")).to_be_checked()
    expect(page.get_by_role("checkbox", name="Trust its page module")).not_to_be_checked()
    assert_accessible(page)
    dialog.get_by_role("button", name="Update").click()
    expect(page.get_by_text("It is not trusted, so it does not run.")).to_be_visible()

    button(page, "Choose hosts").click()
    page.get_by_role("checkbox", name="far").uncheck()
    dialog.get_by_role("button", name="Save").click()
    expect(far).to_have_count(0)
    assert_accessible(page)

    page.goto("plugins?plugin=acme.broken")
    hub = page.get_by_role("listitem", name="hub")
    expect(hub).to_contain_text(re.compile("Parked.*exit status 3"))
    button(page, "Restart").click()
    hub.get_by_text("Log").click()
    expect(hub.get_by_role("log")).to_contain_text(re.compile("Parked.*Started", re.DOTALL))


def test_on_a_phone_a_zip_is_uploaded_used_disabled_and_removed(open_page, host, tmp_path):
    skill = Path(host.environment["HOME"], ".claude/skills/tidy/SKILL.md")
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: tidy\ndescription: Tidies <b>up</b>\n---\n")
    page = open_page(**PHONE)
    page.goto("plugins")
    expect(page.get_by_text("outrider plugin new")).to_be_visible()
    button(page, "Install a plugin").tap()
    page.get_by_label("Or upload a zip").set_input_files(
        shutil.make_archive(tmp_path / "notes", "zip", EXAMPLES / "server")
    )
    button(page, "Review").tap()
    button(page, "Install").tap()
    button(page, "Clear the notes").tap()
    expect(page.locator(".toast")).to_contain_text("The notes were cleared.")

    page.goto("plugins")
    row = page.get_by_role("listitem", name="Shared notes")
    expect(row).to_contain_text("Running")
    row.get_by_role("button", name="Disable").tap()
    expect(row).to_contain_text("Disabled")
    install(host, write_plugin(tmp_path))
    expect(page.get_by_role("link", name="acme.hello")).to_be_visible()
    expect(page.get_by_role("switch")).not_to_be_checked()
    page.get_by_text("Claude Code").tap()
    expect(page.get_by_text("Tidies <b>up</b>")).to_be_visible()

    configure(host, "outrider.frp", program=str(tmp_path / "frpc"))
    frp = page.get_by_role("listitem", name="frp")
    frp.get_by_role("button", name="Enable").tap()
    expect(page.get_by_role("dialog")).to_contain_text("make it answer at another one")
    expect(page.get_by_role("heading", name="Enable frp?")).to_be_in_viewport()
    assert not listed(host, "outrider.frp")["enabled"]
    page.get_by_role("dialog").get_by_role("button", name="Enable").tap()
    expect(frp).to_contain_text("is not installed")
    assert_accessible(page)

    row.get_by_role("link").tap()
    button(page, "Remove").tap()
    page.get_by_role("dialog").get_by_role("button", name="Remove").tap()
    expect(page.get_by_role("region", name="Installed").get_by_role("link")).to_have_text(["acme.hello"])
