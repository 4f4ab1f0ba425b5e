"""The inbox, and what marks a session as seen."""

import re

from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import PHONE, button
from tests.support.waiting import until


def settled(host, title, script, harness="demo"):
    session = host.run(harness, script, title=title)
    host.wait(session)
    return session


def entry(page, title):
    return page.get_by_role("article", name=title, exact=True)


def expect_entries(page, *titles):
    """And that they have stood still for long enough to be answered."""
    expect(page.locator(".inbox-entry > header h2")).to_have_text(list(titles))
    expect(page.locator("[data-unsteady]")).to_have_count(0)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def decisions(host, session):
    return [request["answer"] and request["answer"]["decision"] for request in host.items(session, "request")]


def test_everything_is_dealt_with_in_place(open_page, host, device):
    settled(host, "<b>Done</b>", "[[say <img src=x> is done]]")
    settled(host, "Broken", "[[nonsense]]")
    settled(host, "Asks", "[[ask Which colour?]]")
    settled(host, "Real", "[[run touch made]] [[say Made it]]", "claude")
    page = open_page(**device)
    page.get_by_role("link", name="Inbox 4").click()
    expect_entries(page, "Asks", "Real", "Broken", "<b>Done</b>")
    expect(page).to_have_title(re.compile(r"^\(4\) Inbox"))
    expect(entry(page, "<b>Done</b>")).to_contain_text("<img src=x> is done")
    assert_accessible(page)

    entry(page, "Real").locator("[data-decision=once]").click()
    expect(entry(page, "Real")).to_contain_text("Made it")
    assert (host.project / "made").exists()
    page.get_by_role("radio", name="Blue").check()
    entry(page, "Asks").locator("[data-decision=once]").click()
    expect(entry(page, "Asks")).to_contain_text("result: Blue")
    entry(page, "Broken").get_by_role("textbox", name="Reply").fill("[[say Mended]]")
    button(page, "Send").click()
    expect(entry(page, "Broken")).to_contain_text("Mended")
    button(entry(page, "Real"), "Dismiss").click()
    expect(entry(page, "Real")).to_be_hidden()
    button(page, "Dismiss all").click()
    expect(page.get_by_text("Nothing needs you")).to_be_visible()
    assert host.get("/inbox") == []


def test_keys_act_on_the_entry_that_was_chosen_and_on_no_other(page, host):
    first, second, third, fourth = (settled(host, title, "[[run make]] [[sleep 60]]") for title in "ABCD")
    settled(host, "News", "[[say Hello]]")
    page.goto("inbox")
    expect_entries(page, *"ABCD", "News")
    press(page, "y", "j")
    host.post(f"/sessions/{first}/answer", decision="deny")
    expect_entries(page, *"BCD", "News")
    press(page, "y", "j", "r")
    host.post(f"/sessions/{second}/answer", decision="deny")
    expect_entries(page, *"CD", "News")
    page.keyboard.type("just a reason")  # for a field that has gone

    entry(page, "C").locator("> header p").click()
    press(page, "a", "y")
    expect_entries(page, "D", "News")
    press(page, "y", "j", "ArrowDown")
    late = settled(host, "Late", "[[run rm]] [[sleep 60]]")
    expect_entries(page, "D", "Late", "News")
    press(page, "y", "e")
    expect_entries(page, "D", "Late")
    assert [decisions(host, session) for session in (third, fourth, late)] == [["always"], [None], [None]]

    press(page, "k", "Control+,", "n")  # a shortcut, and no denial
    expect(page).to_have_url(re.compile("/new$"))
    press(page, "Control+,", "i")
    expect_entries(page, "D", "Late")
    press(page, "j", "j", "n")
    expect_entries(page, "D")
    press(page, "k", "y")
    expect_entries(page)
    assert [decisions(host, session) for session in (fourth, late)] == [["once"], ["deny"]]


def test_an_entry_that_has_just_arrived_takes_no_key_and_no_click(page, host):
    page.goto("inbox")
    expect(page.get_by_text("Nothing needs you")).to_be_visible()
    page.evaluate("""() => new MutationObserver((_, observer) => {
        const allow = document.querySelector("[data-decision=once]");
        if (!allow) return;
        observer.disconnect();
        for (const key of "jy")
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        const {x, y, width, height} = allow.getBoundingClientRect();
        document.elementFromPoint(x + width / 2, y + height / 2).click();
    }).observe(document.body, {childList: true, subtree: true})""")
    session = settled(host, "Sudden", "[[run rm]]")
    expect_entries(page, "Sudden")
    expect(entry(page, "Sudden")).to_be_focused()
    assert decisions(host, session) == [None]
    press(page, "Enter")
    expect(page).to_have_url(re.compile(session))


def test_a_turn_is_seen_on_every_device_once_it_is_shown_in_a_focused_window(page, open_page, host):
    session = host.run("demo", title="Watched")
    phone = open_page(**PHONE)
    phone.get_by_role("link", name="Watched").click()
    phone.get_by_role("link", name="Back to sessions").click()
    page.get_by_role("link", name="Watched").click()
    # Playwright makes every page believe that it has the focus.
    focus = "has => { document.hasFocus = () => has; dispatchEvent(new Event(has ? 'focus' : 'blur')) }"
    page.evaluate(focus, False)
    host.send(session, "[[say Hello]]")
    for client in (page, phone):
        expect(client.get_by_role("navigation").get_by_role("img", name="Unread")).to_be_visible()
    assert_accessible(phone)
    assert host.summary(session)["unread"]

    page.evaluate(focus, True)
    until(lambda: host.summary(session)["unread"] is None)
    expect(phone.get_by_role("img", name="Unread")).to_be_hidden()


def test_a_request_of_a_lost_host_waits_for_its_return(open_page, fleet):
    far = fleet.add("far")
    session = fleet.run(far, "[[run make]]", "demo", title="Far")
    page = open_page(fleet.hub)
    page.goto("inbox")
    allow = page.locator("[data-decision=once]")
    expect(allow).to_be_enabled()
    far.kill()
    expect(entry(page, "Far")).to_contain_text("far does not answer")
    expect(allow).to_be_disabled()
    far.start()
    allow.click()
    expect(entry(page, "Far")).to_contain_text("Finished")
    assert decisions(fleet.hub, session) == ["once"]
