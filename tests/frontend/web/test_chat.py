"""The chat: groups, details, images, countdowns, and the reader's place."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import DESKTOP, button, rows
from tests.frontend.web.stage import Stage
from tests.model.script import PIXEL
from tests.support.waiting import until
from wrappers.timeline.facts import Facts
from wrappers.timeline.items import Assistant, Diff, Link, Reasoning, Request, Tool, Turn, Usage, User
from wrappers.timeline.operations import Append, Put

# Returns the text of a paragraph in view, and where it is below the top edge.
IN_VIEW = """view => {
    const below = (block) => block.getBoundingClientRect().top - view.getBoundingClientRect().top;
    const block = [...view.querySelectorAll(".markdown p")].find((block) => below(block) >= 0);
    return block && [block.textContent, Math.round(below(block))];
}"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
WORK = [
    User("Fix the checkout total", "p1"),
    Tool("Read", "/srv/shop/cart.py", "read", text="total = 0", status="done"),
    Reasoning("Rounding looks wrong.", "done"),
    Tool("Bash", "pytest -q", "execute", text="1 failed", exit_code=1, status="failed"),
    Request("Run this command?", "pytest -q", status="allowed"),
    Tool("Edit", "/srv/shop/cart.py", "edit", diffs=(Diff("/srv/shop/cart.py", "-int\n+round"),), status="done"),
    Tool("Task", "Find callers", "agent", status="done"),
    Assistant("Two callers", "done", parent=7),
    Assistant("The total is now **rounded**.", "done", "large-2", "large", "high"),
    Tool(
        "Search", "rounding", "web", status="done", links=(Link("https://example.org/a", "Money"), Link("data:,", "X"))
    ),
    Turn(1, "completed", 9_000, Usage(input=1_200, output=30), "large-2", "large", "high"),
]
LOOK_AND_SLEEP = f"""python
def use(id, name, **input):
    emit(type="assistant", message=message(dict(type="tool_use", id=id, name=name, input=input)))
use("a", "Read", file_path="dot.png")
image = dict(type="image", source=dict(type="base64", data="{PIXEL}"))
emit(type="user", message=dict(content=[dict(type="tool_result", tool_use_id="a", content=[image])]))
use("b", "Bash", command="sleep 600")
time.sleep(600)
""".replace("python\n", "python ", 1)


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_calls_fold_and_messages_have_details(open_page, device):
    page = open_page(**device)
    stage = Stage(page)
    stage.show(WORK, agent=Facts(model="small", effort="low", context_used=50, context_size=200))
    press = "tap" if device.get("has_touch") else "click"
    group = rows(page, "group")
    expect(group).to_have_text("1 read · 1 command · 1 edit · 1 sub-agent1 failed")
    getattr(group.locator("summary"), press)()
    expect(group.locator(".fold-label")).to_contain_text(["1 read", "Read", "Reasoning", "Bash", "Allowed", "Edit"])
    for name in ("Edit", "Task", "Search"):
        getattr(rows(page, "tool").filter(has_text=name).locator("summary"), press)()
    expect(page.locator(".diff .added")).to_have_text("+round")
    expect(rows(page, "tool").locator(".row")).to_have_text("Two callers")
    expect(rows(page, "tool").get_by_role("link").filter(has_text=re.compile("Money|X"))).to_have_text(["Money"])
    expect(page.get_by_role("meter")).to_have_js_property("value", 50)

    details = page.get_by_role("button", name="Details of the message")
    facts = [re.compile("1970"), "large", "large-2", "high", "–", "1.2K in · 30 out"]
    details.last.tap() if press == "tap" else details.last.hover()
    expect(page.get_by_role("definition")).to_have_text(facts)
    expect(page.locator(".message-details dl")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    page.mouse.move(0, 0)
    details.nth(1).press("Enter")  # the sub-agent's, of which nothing is known
    expect(page.get_by_role("definition")).to_have_text([facts[0], *"–––––"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("definition")).to_have_count(0)


def test_it_is_thinking_only_while_reasoning_streams(page, stage):
    stage.show([Reasoning()], state="running")
    waiting = page.locator(".chat-working")
    expect(waiting).to_have_text("Working")
    stage.send(Append(1, "Hm"))
    expect(waiting).to_have_text("Thinking")
    stage.send(Put(Reasoning("Hm", "done", id=1)))
    expect(waiting).to_have_text("Working")


def test_the_place_outlasts_a_restart_a_hidden_tab_and_a_resize(open_page, host, device):
    words = "for n in range(260): say(f'Answer {n}. ' + 'Words that wrap. ' * 30)"
    session = host.run("claude", f"python {words}")
    host.wait(session)
    page = open_page(**device)
    page.goto(f"sessions/{session}")
    view = page.locator(".chat-viewport")
    expect(rows(page, "turn")).to_be_in_viewport()
    until(lambda: view.evaluate("view => { view.scrollTop = 0; return view.textContent.includes('Answer 120.') }"))
    view.evaluate("view => view.scrollTop += 1500")
    place = view.evaluate(IN_VIEW)

    host.send(session, "deltas 300 200 20")
    host.until_said(session, "<5@")
    with page.expect_response("**/items?*"):  # the snapshot is filled back to the reader
        host.restart()
    host.wait(session)
    expect(page.locator("[data-chip=state]")).to_have_text("Idle")
    assert view.evaluate(IN_VIEW) == place

    page.evaluate("history.pushState(null, '', 'fleet'); dispatchEvent(new PopStateEvent('popstate'))")
    expect(view).to_be_hidden()
    page.go_back()
    expect(button(page, "Jump to latest")).to_be_visible()
    assert view.evaluate(IN_VIEW) == place

    page.set_viewport_size({"width": 900 if device is DESKTOP else 667, "height": 600})
    page.evaluate(PAINTED)
    assert view.evaluate(IN_VIEW)[0] == place[0]
    page.set_viewport_size(device["viewport"])
    page.evaluate(PAINTED)
    assert view.evaluate(IN_VIEW) == place

    if device is DESKTOP:
        for key in ("Control+,", "ArrowRight"):
            page.keyboard.press(key)
        page.get_by_role("separator").last.press("ArrowLeft")
        page.evaluate(PAINTED)
        assert view.bounding_box()["width"] < 700
        assert view.evaluate(IN_VIEW)[0] == place[0]

    button(page, "Jump to latest").click()
    expect(rows(page, "turn").last).to_be_in_viewport()
    assert re.findall(r"<(\d+)@", rows(page, "assistant").last.text_content()) == list(map(str, range(300)))


def test_a_remote_image_and_a_countdown_by_the_hosts_clock(open_page, fleet):
    remote = fleet.add("far")
    session = fleet.run(remote, LOOK_AND_SLEEP)
    until(lambda: len(fleet.hub.items(session, "tool")) == 2)
    remote.restart()
    page = open_page(fleet.hub)
    page.clock.set_system_time(time.time() + 3_600)
    page.goto(f"sessions/{session}")
    expect(rows(page, "tool").get_by_alt_text("Image 1")).to_have_js_property("naturalWidth", 1)
    timer = page.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"^[89]:\d\d left$"))
    expect(timer).not_to_have_text(timer.text_content())
