"""Terminals on the page. ``open_page`` also fails these on any breach of the content security policy."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import PHONE, button


@pytest.fixture
def environment(environment):
    # When its size changes, bash draws a prompt that wraps over the lines above it.
    Path(environment["HOME"], ".bash_profile").write_text(". ~/.bashrc")
    Path(environment["HOME"], ".bashrc").write_text(r"PS1='\W$ '")
    return {**environment, "SHELL": "/bin/bash"}


def screen(page):
    return page.locator(".xterm-rows")


def session_menu(page):
    return page.locator(".pane > .bar [aria-haspopup]").last


def enter(page, line):
    page.keyboard.insert_text(line)
    page.keyboard.press("Enter")


def test_a_shell_is_started_used_and_resumed(host, page, open_page):
    page.goto("new")
    page.locator("input[name=harness][value=claude]").check()
    expect(page.locator("input[name=mode]")).to_have_count(2)
    page.locator("input[name=harness][value=shell]").check()
    page.get_by_role("combobox", name="Folder").fill(str(host.project))
    button(page, "Start").click()
    expect(screen(page)).to_contain_text("project")
    enter(page, r"x=$((6*7)); printf '\033[38;2;0;90;200m<b>%s\033[0m\n' $x")
    coloured = screen(page).get_by_text("<b>42")
    expect(coloured).to_have_css("color", "rgb(0, 90, 200)")
    expect(screen(page)).to_have_css("color", page.evaluate("getComputedStyle(document.body).color"))
    assert_accessible(page)

    enter(page, 'was=$COLUMNS; until [ "$(tput cols)" -lt $was ]; do :; done; echo narrower$x')
    expect(screen(page)).to_contain_text("narrower$x")
    page.set_viewport_size({"width": 1000, "height": 700})
    expect(screen(page)).to_contain_text("narrower42")

    host.kill()
    expect(page.get_by_text("Reconnecting to the terminal")).to_be_visible()
    host.start()
    expect(page.locator(".terminal-frame")).to_have_attribute("data-status", "live")
    enter(page, "echo back$x; exit")
    expect(screen(page)).to_contain_text("back42")
    expect(coloured).to_have_count(1)

    other = open_page()
    other.goto(page.url)
    expect(screen(other)).to_contain_text("back42")
    button(other, "Resume in terminal").click()
    expect(page.locator(".terminal-frame")).to_have_attribute("data-status", "live")
    enter(page, "echo again$((1+1))")
    expect(screen(other)).to_contain_text("again2")
    page.keyboard.press("Shift+Escape")
    expect(page.get_by_text("Shift+Esc leaves the terminal.")).to_be_focused()


def test_a_closed_chat_resumes_in_a_terminal_and_back(host, page):
    session = host.run("codex", "hello")
    host.wait(session)
    host.post(f"/sessions/{session}/close")
    page.goto(f"sessions/{session}")
    session_menu(page).click()
    page.get_by_role("menuitem", name="Resume in terminal").click()
    expect(page.locator(".terminal-frame")).to_have_attribute("data-status", "live")
    host.post(f"/sessions/{session}/close")
    button(page, "Resume as chat").click()
    expect(page.get_by_text("Codex started in a terminal.")).to_be_visible()
    assert host.wait(session) == "idle"


def test_a_phone_has_the_keys_that_its_keyboard_lacks(host, open_page):
    page = open_page(**PHONE)
    page.goto(f"sessions/{host.run('demo')}")
    session_menu(page).tap()
    page.get_by_role("menuitem", name="New shell here").tap()
    expect(page.locator(".terminal-frame")).to_have_attribute("data-status", "live")
    page.locator(".terminal-screen").tap()
    enter(page, "echo up$((1+1)); cat -vT")
    expect(screen(page)).to_contain_text("up2")
    for key in ("Esc", "Tab", "Up arrow"):
        button(page, key).tap()
    page.keyboard.press("Enter")
    expect(screen(page)).to_contain_text("^[^I^[[A")
    button(page, "Ctrl").tap()
    page.keyboard.type("c")
    expect(screen(page)).to_contain_text("^C")
    expect(button(page, "Right arrow")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
