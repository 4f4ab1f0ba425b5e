"""The Ops view of a hub, against a real remote host."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import PHONE, button
from tests.guard.rig import guarded, hog, keep_helper

NOVEL = "python emit(type='novel')"


@pytest.fixture
def host(fleet):
    """The page is the hub's."""
    return fleet.hub


def start_far_away(fleet, far):
    fleet.hub.enrol(far).start()
    fleet.hub.until_host("far")
    session = fleet.run(far, NOVEL, title="Far away")
    fleet.hub.wait(session)
    return session


def image(host, session, prompt):
    """Some prompts' images set off faults."""
    return host.api.get(f"/sessions/{session}/prompts/{prompt}/images/0")


def section(page, name):
    page.get_by_role("navigation", name="Ops").get_by_role("button", name=name, exact=True).click()


def lines(page, table):
    return page.get_by_role("table", name=table).locator("tbody tr")


def assert_fits(page):
    assert page.locator(".ops").evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")


def test_a_stuck_actor_on_a_remote_host_is_diagnosed_and_restarted(page, host, fleet):
    session = start_far_away(fleet, fleet.prepare("far"))
    with ThreadPoolExecutor() as pool:
        pool.submit(image, host, session, "wedge")
        page.goto(f"sessions/{session}")
        page.locator(".sidebar").get_by_role("link", name="Far away").click(button="right")
        page.get_by_role("menuitem", name="Inspect actor").click()
        dialog = page.get_by_role("dialog", name=f"far/session/{session}", exact=True)
        expect(lines(dialog, "In hand")).to_contain_text("ReadImage")
        sent = pool.submit(host.send, session, "while it was stuck")
        expect(dialog.get_by_role("table", name="Waiting")).to_contain_text("Send")
        expect(dialog.locator(".ops-stack")).to_contain_text("in wedged")
        expect(dialog).not_to_contain_text("while it was stuck")
        dialog.get_by_label("Show contents").check()
        expect(dialog).to_contain_text("while it was stuck")
        assert_accessible(page)
        button(dialog, "Close").click()

        first = page.locator(".ops-branch tbody tr").first
        expect(first).to_contain_text(re.compile("Far away.*Stuck.*ReadImage"))
        first.get_by_role("button").click()
        expect(dialog).to_contain_text("It has been handling ReadImage for")
        button(dialog, "Restart…").click()
        button(page, "Restart").click()
        expect(dialog).to_contain_text("Restarted while stuck in ReadImage")
        sent.result()
    host.wait(session)
    assert host.texts(session, "user") == [NOVEL, "while it was stuck"]

    image(host, session, "crash")
    expect(dialog).to_contain_text("RuntimeError: a planted fault")
    button(dialog, "Close").click()
    page.get_by_role("searchbox", name="Filter by name").fill("planted")
    expect(page.locator(".ops-branch tbody tr")).to_have_text([re.compile("Far away")])
    assert_accessible(page)

    section(page, "Audit log")
    page.get_by_role("searchbox", name="Filter by action").fill("restart")
    expect(lines(page, "Audit log")).to_have_text([re.compile("restart_actor.*ok")])
    section(page, "Log")
    page.get_by_role("combobox", name="Host").select_option("far")
    page.get_by_role("combobox", name="Level").select_option("error")
    page.get_by_text("Traceback").first.click()
    expect(page.locator(".ops-stack")).to_contain_text("a planted fault")


def test_charts_tap_and_dead_letters_on_a_phone(open_page, host, fleet):
    far = guarded(fleet.prepare("far"), sample_seconds=0.2, helper_memory_mb=60)
    session = start_far_away(fleet, far)
    keep_helper(far, "indexer", hog(80))
    page = open_page(**PHONE)
    page.goto("fleet")
    page.locator(".host[data-host=far] summary").click()
    page.get_by_role("link", name="Resources").click()
    expect(lines(page, "Sessions")).to_contain_text(["Far away"])
    charts = page.get_by_role("slider", name="Memory")
    expect(charts).to_have_count(2)
    expect(charts.first).not_to_have_attribute("max", "0")
    page.mouse.move(0, 0)
    charts.first.press("Home")
    expect(charts.first).to_have_value("0")
    oldest = host.get("/guard/history", host="far")[0]["memory_mb"]
    amount, unit = re.match(r"([\d.,]+) (\w+)", charts.first.get_attribute("aria-valuetext")).groups()
    assert float(amount.replace(",", "")) == pytest.approx(oldest / {"MiB": 1, "GiB": 1024}[unit], abs=0.06)
    helper = lines(page, "Helper daemon")
    expect(helper).to_contain_text(re.compile("indexer Parked.*It used"))
    assert_fits(page)
    assert_accessible(page)
    keep_helper(far, "indexer", hog(1))
    button(page, "Unpark").click()
    expect(helper).to_contain_text("indexer Running")

    section(page, "Tap")
    copies = lines(page, "Tap")
    page.get_by_role("searchbox", name="Pattern").fill("session/*")
    button(page, "Apply").click()
    expect(page.get_by_text("Tapping 2 hosts")).to_be_visible()
    host.send(session, "follow me")
    expect(copies.filter(has_text=re.compile("replyfar/session/.*hub/")).first).to_be_visible()
    button(page, "Pause").click()
    copies.filter(has=page.get_by_text("Send", exact=True)).get_by_role("button").click()
    expect(copies.first).to_contain_text(re.compile("Send.*hub/.*far/session/"))
    expect(copies.filter(has_text=re.compile("replyfar/session/.*hub/"))).to_have_count(1)
    assert len(set(copies.get_by_role("button").all_inner_texts())) == 1
    expect(page.get_by_role("table")).not_to_contain_text("follow me")
    assert_fits(page)
    assert_accessible(page)

    far.kill()
    section(page, "Actors")
    expect(page.get_by_text("No answer from far")).to_be_visible()
    expect(lines(page, "hub").first).to_contain_text("Running")
    assert_fits(page)
    assert host.api.get("/actors", params={"host": far.name}).status_code == 503
    section(page, "Dead letters")
    expect(lines(page, "Dead letters").filter(has_text="ListActors").first).to_be_visible()
    expect(lines(page, "Unknown agent records")).to_have_text([re.compile("novelclaude1far1")])
    assert_accessible(page)
