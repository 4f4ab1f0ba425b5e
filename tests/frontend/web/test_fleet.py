"""The hub's page against real hosts."""

import re

import pytest
from playwright.sync_api import expect

from tests.frontend.web.driver import button, composer, decide, expect_state, rows, start, words
from tests.support.host import Host


@pytest.fixture
def host(fleet):
    """The page is the hub's."""
    return fleet.hub


def row(page, name):
    return page.locator(f".host[data-host={name}]")


def picker(page):
    return page.get_by_role("combobox", name="Host")


def start_on(page, name, folder, prompt, harness="demo"):
    page.get_by_role("link", name="New session").click()
    picker(page).select_option(name)
    start(page, folder, prompt, harness)


def test_invite_label_drain_and_revoke(page, open_page, fleet):
    expect(button(page, "Start")).to_be_enabled()
    expect(picker(page)).to_be_hidden()
    page.get_by_role("link", name="Fleet").click()
    button(page, "Add a host").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("Address")).to_have_value(fleet.hub.bus)
    dialog.get_by_label("Labels").fill("gpu, linux")
    expect(dialog.locator(".command")).to_be_hidden()
    button(page, "Make a new code").click()
    program, *arguments = dialog.locator(".command code").inner_text().split()
    assert program == "outrider"
    far = fleet.prepare("far")
    far.cli(*arguments, "--name", "far", "--no-serve")
    far.start()
    expect(dialog).to_contain_text("far has joined")
    button(page, "Done").click()
    expect(row(page, "far").locator("[data-figure=memory]")).to_contain_text("GiB")

    start_on(page, "auto", far.project, "[[say Placed]]")
    expect(rows(page, "notice")).to_contain_text("Placed on")
    session = fleet.run(far, "[[say Hello]]", "demo", title="Far away")
    chat = page.context.new_page()
    chat.goto(f"sessions/{session}")
    expect(rows(chat, "assistant")).to_have_text("Hello")

    page.get_by_role("link", name="Fleet").click()
    row(page, "far").locator("summary").click()
    expect(row(page, "far").get_by_role("link", name="Far away")).to_be_visible()
    button(page, "Remove linux").click()
    expect(row(page, "far").locator("summary .tag")).to_have_text(["gpu"])
    page.get_by_label("New label").fill("big")
    button(page, "Add").click()
    expect(row(page, "far").locator("summary .tag")).to_have_text(["big", "gpu"])
    button(page, "Drain").click()
    expect(row(page, "far").locator(".host-state")).to_have_text("Draining")
    page.get_by_role("link", name="New session").click()
    expect(picker(page).locator("option:disabled")).to_have_text("far (draining)")

    member = open_page(on=far)
    member.get_by_role("link", name="Fleet").click()
    expect(member.locator(".callout")).to_contain_text("Linked to the hub hub")

    page.go_back()
    row(page, "far").locator("summary").click()
    button(page, "Revoke").click()
    button(page, "Revoke host").click()
    expect(row(page, "far")).to_be_hidden()
    expect(page.get_by_role("navigation")).not_to_contain_text("Far away")
    expect(chat.locator(".splash")).to_contain_text("no longer lists it")
    expect(member.locator(".callout")).to_contain_text("Not linked")


def test_a_killed_host_is_stale_and_then_whole(page, fleet):
    far = fleet.add("far")
    page.reload()
    start_on(page, "far", far.project, "[[stream 200 10]] [[run make]]")
    expect(rows(page, "assistant")).to_contain_text("w5")
    far.kill()
    expect_state(page, "Stale")
    expect(page.locator(".dock")).to_contain_text("far is unreachable (seen just now)")
    expect(page.get_by_role("navigation")).to_contain_text("Stale, seen just now")
    composer(page).fill("Later")
    expect(button(page, "Send")).to_be_disabled()

    late, asked = page.context.new_page(), []
    late.on("request", lambda request: asked.append(request.url))
    late.goto(page.url)
    expect(late.locator(".splash")).to_contain_text("far is unreachable")
    assert [url.partition("/v1/")[2] for url in asked if "/harnesses" in url] == ["harnesses"]

    far.start()
    for view in (page, late):
        expect_state(view, "Needs you")
        expect(rows(view, "assistant").first).to_have_text(words(200))
        expect(view.locator(".dock")).not_to_contain_text("unreachable")
    decide(page, "once")
    expect_state(page, "Idle")


def test_a_real_agent_on_another_host(page, fleet, tmp_path, environment):
    far = fleet.push(Host(tmp_path / "far", environment, "far"))
    fleet.hub.enrol(far).start()
    fleet.hub.until_host("far")
    page.reload()
    start_on(page, "far", far.project, "[[run touch made]] [[say Made]]", "codex")  # which the hub does not have
    expect(page.locator(".request")).to_contain_text("touch made")
    assert not (far.project / "made").exists()
    decide(page, "once")
    expect(rows(page, "assistant")).to_have_text("Made")
    assert (far.project / "made").exists()


def test_a_thousand_hosts(page, host):
    [hub] = host.get("/hosts")
    others = [{**hub, "name": f"node-{number}", "local": False} for number in range(999)]
    others[-1] |= {"labels": ["rare"], "clock_ahead_ms": -90_000, "version": "0.0.1"}
    agent = {**host.get("/harnesses")[0], "installed": True, "version": "9.8.7"}
    page.route("**/api/v1/hosts", lambda call: call.fulfill(json=[hub, *others]))
    page.route("**/harnesses?*versions=true", lambda call: call.fulfill(json=[agent]))
    page.goto("fleet")
    expect(page.locator(".host")).to_have_count(50)
    page.get_by_role("main").get_by_role("searchbox").fill("rare")
    expect(page.locator(".host")).to_have_text([re.compile("node-998.*1m 30s behind")])
    page.locator(".host summary").click()
    expect(page.locator(".host-agents")).to_have_text(f"{agent['name']} 9.8.7")
    button(page, f"Upgrade to {hub['version']}").click()
    expect(page.get_by_role("alert")).to_contain_text("no host called 'node-998'")  # the real hub's answer
