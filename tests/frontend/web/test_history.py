"""The agents' own conversations in the page."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.actors.test_stores import write
from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import DESKTOP, PHONE, button, composer, expect_state, rows, send
from tests.support.agents import agent_environment
from tests.support.host import Host
from tests.support.waiting import until
from wrappers.demo.store import FOLDER_VARIABLE

CLAUDE = ["claude", "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
MANY = 450


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def environment(environment, store):
    return environment | {FOLDER_VARIABLE: str(store)}


def listed(page):
    return page.locator(".history-rows a")


def tell(claude, text):
    print(json.dumps({"type": "user", "message": {"role": "user", "content": text}}), file=claude.stdin, flush=True)
    assert any(json.loads(line)["type"] == "result" for line in claude.stdout)


def test_the_list_pages_filters_and_keeps_its_place(open_page, host, store, device):
    for number in range(MANY):
        write(store, f"c{number}", f"/gone/{'odd' if number % 2 else 'even'}", f"<b>t{number}", time=1_000 + number)
    (store / "broken.jsonl").write_text("<b>rubbish\n")
    page = open_page(**device)
    expect(page.locator(".history-recent .entry").first).to_contain_text(f"<b>t{MANY - 1}")
    if device is DESKTOP:
        expect(page.locator(".history-welcome .entry")).to_have_count(4)
    assert_accessible(page)

    page.get_by_role("link", name="History").click()
    expect(listed(page).first).to_contain_text(f"t{MANY - 1}")
    page.get_by_text("Some of what is stored cannot be shown").click()
    expect(page.locator(".history-flaws")).to_contain_text("broken.jsonl")
    assert_accessible(page)
    for length in (400, MANY):
        page.locator(".history-list").evaluate("list => list.scrollTo(0, list.scrollHeight)")
        page.wait_for_function(f"() => document.querySelector('.history-rows').style.height == '{length * 3.5:g}rem'")
    page.locator(".history-list").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    oldest = listed(page).filter(has_text="<b>t0")
    expect(oldest).to_be_in_viewport()
    assert listed(page).count() < 50

    write(store, "long", host.project, *(f"p{number}" for number in range(150)), time=9_000)
    expect(page.locator(".history-recent .entry").first).to_contain_text("p0")
    listed(page).filter(has_text="<b>t1").last.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(rows(page, "assistant")).to_have_text("re: <b>t0")
    expect(page.locator(".stored-notice")).to_contain_text("The folder /gone/even is gone")
    assert_accessible(page)
    page.go_back()
    expect(oldest).to_be_in_viewport()

    project = page.get_by_role("combobox", name="Project folder")
    project.fill("even")
    project.press("Enter")
    expect(listed(page).first).to_contain_text(f"t{MANY - 2}")
    page.get_by_role("combobox", name="Agent").select_option("claude")
    page.reload()
    expect(page.get_by_text("No conversation matches.")).to_be_visible()
    expect(project).to_have_value("/gone/even")
    project.clear()
    page.get_by_role("combobox", name="Agent").select_option("")

    listed(page).filter(has_text="p0").click()
    expect(rows(page, "assistant").last).to_have_text("re: p149")
    first = rows(page, "assistant").filter(has_text=re.compile("^re: p0$"))
    until(lambda: page.locator(".chat-viewport").evaluate("view => view.scrollTo(0, 0)") or first.count())
    expect(page.locator(".turn").first).to_have_text("Done")
    page.locator(".chat-viewport").evaluate("view => view.scrollTo(0, view.scrollHeight)")
    rows(page, "user").filter(has_text="p149").locator(".prompt-menu").click()
    page.get_by_role("menuitem", name="Fork").click()
    expect(page.get_by_role("dialog")).to_contain_text("150")


def test_claude_outside_on_another_host_is_followed_forked_and_resumed(open_page, host, model, tmp_path):
    far = Host(tmp_path / "far", agent_environment(tmp_path / "far" / "home", model.port), "far")
    with host.open_bus().enrol(far):
        host.until_host("far")
        desk, phone = open_page(), open_page(**PHONE)
        expect(desk.get_by_text("No sessions yet.")).to_be_visible()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(CLAUDE, cwd=far.project, env=far.environment, **pipes) as claude:
            tell(claude, "[[say One]]")
            for page in (desk, phone):
                page.locator(".history-recent .entry", has_text="Open elsewhere · Claude Code").click()
                expect(rows(page, "assistant")).to_have_text(["One"])
            tell(claude, "[[say Two]]")
            phone.reload()
            for page in (desk, phone):
                expect(rows(page, "assistant")).to_have_text(["One", "Two"])
                expect(page.locator(".stored-notice")).to_contain_text("Read from Claude Code's own store")
                expect_state(page, "Open elsewhere")
                expect(composer(page)).to_be_hidden()
                assert_accessible(page)
            button(phone, "Fork").click()
            phone.get_by_role("dialog").get_by_role("button", name="Fork").click()
            composer(phone).fill("[[say Aside]]")
            button(phone, "Send").click()
            expect(rows(phone, "assistant")).to_have_text(["One", "Two", "Aside"])
        expect_state(desk, "Stopped")

        subprocess.run(["claude", "-p", "[[say Three]]"], cwd=far.project, env=far.environment, input=b"", check=True)
        desk.locator(".history-recent .entry", has_text="Three").click()
        desk.reload()
        expect(desk.get_by_role("tab", selected=True)).to_contain_text("Three")
        address, said = desk.url, rows(desk, "assistant").element_handle()
        send(desk, "[[say Four]]")
        expect(rows(desk, "assistant")).to_have_text(["Three", "Four"])
        expect(desk.locator(".stored-notice")).to_be_hidden()
        expect(composer(desk)).to_be_focused()
        assert desk.url == address and said.evaluate("row => row.isConnected")

        subprocess.run(["claude", "-p", "[[say Five]]"], cwd=far.project, env=far.environment, input=b"", check=True)
        desk.get_by_role("link", name="History").click()
        desk.get_by_role("combobox", name="Host").select_option("far")
        link = listed(desk).get_attribute("href")
        far.kill()
        expect(desk.locator(".history-gaps")).to_contain_text("No answer from far")
        host.restart()  # so that it has never heard of the conversation
        phone.goto(link)
        expect(phone.get_by_text("may be stored on a host that is unreachable")).to_be_visible()
        far.start()
        expect(rows(phone, "assistant")).to_have_text("Five")
        expect(desk.locator(".history-gaps")).to_be_empty()
