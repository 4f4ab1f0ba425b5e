"""Links, messages, notifications and an agent's question on the page."""

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import button, rows
from tests.messages.test_ask import script
from tests.messages.test_peers import call


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_sessions_are_linked_and_their_messages_name_the_sender(open_page, host, device):
    writer = host.run("claude", "hello", title="API <b>server, with a title that is rather long")
    reader = host.run("claude", "hello", title="Web client")
    page = open_page(host, **device)
    page.goto(f"sessions/{reader}")
    button(page.get_by_role("main"), "Session actions").click()
    page.get_by_role("menuitem", name="Linked sessions").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("acts with its own permissions")
    dialog.get_by_role("combobox").select_option(writer)
    button(dialog, "Link").click()
    expect(dialog.get_by_role("listitem")).to_contain_text("API <b>server")
    assert_accessible(page)
    button(dialog, "Done").click()

    call(host, writer, "message", to=reader, text="The schema has changed.")
    expect(rows(page, "user").last).to_contain_text("From a linked agent, Claude Code on local: API <b>server")
    host.post(f"/sessions/{reader}/stop")
    call(host, writer, "message", to=reader, text="And again.")
    host.cli("notify", reader, "The deploy has finished.")
    expect(page.locator(".queue")).to_contain_text("Messages wait for you to run them")
    expect(page.locator(".notifications")).to_contain_text("1 notification from Outrider goes with your next prompt")
    assert_accessible(page)
    host.send(reader, "go on")
    expect(rows(page, "user").last).to_contain_text("Sent by Outrider")

    button(page.get_by_role("main"), "Session actions").click()
    page.get_by_role("menuitem", name="Linked sessions").click()
    dialog.get_by_role("button", name="Unlink API").click()
    expect(dialog.get_by_role("listitem")).to_have_count(0)
    assert host.get("/links") == []

    shell = host.run("shell")
    page.goto(f"sessions/{shell}")
    asking = script(host, shell, "Which port?")
    page.locator(".requests").get_by_role("textbox").fill("8080")
    button(page, "Answer").click()
    assert asking.communicate()[0] == "The user answered: 8080\n"
