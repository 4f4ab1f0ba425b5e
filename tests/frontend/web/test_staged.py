"""What agents do rarely, or only after hours: the page gets it from a stand-in for the WebSocket."""

from playwright.sync_api import expect

from tests.frontend.web.driver import button, composer, decide, rows
from tests.frontend.web.stage import Stage
from wrappers.timeline.facts import Capabilities, Facts
from wrappers.timeline.items import Assistant, Diff, Notice, Option, Question, Request, Tool, Turn, Usage, User
from wrappers.timeline.operations import Append, Put

SCROLL_TO = """async (view, top) => {
    view.scrollTop = top;
    const row = [...view.querySelectorAll(".row")].find((row) => row.offsetTop >= view.scrollTop);
    return [row.dataset.id, row.getBoundingClientRect().top];
}"""


def test_items_say_what_is_known_and_no_more(page, stage):
    stage.show(
        [
            User("Hello", "p1", delivery="unknown"),
            Tool("Task", "Find callers", "agent", status="no_result"),
            Assistant("Two callers", "done", parent=2),
            Notice("retrying", "It is retrying", "Wait a little", "warning"),
            Turn(1, "completed", 72_000, Usage(input=1_200, output=30)),
        ],
        requested_model="large",
        agent=Facts(context_used=50_000, context_size=200_000, cost_usd=0.42),
        unknown_records={"odd/record": 3},
    )
    expect(page.locator(".row")).to_contain_text(
        [
            "may not have received this. Resend",
            "1 stepno result received",
            "Wait a little",
            "Done in 1m 12s · 1.2K in · 30 out",
        ]
    )
    expect(page.locator(".chip:visible")).to_have_text(
        ["Idle", "large (requested)", "25% context", "$0.42", "3 unknown records"]
    )
    button(page, "3 unknown records").click()
    expect(page.get_by_role("dialog")).to_contain_text("odd/record 3")


def test_code_is_copied_and_huge_output_is_clipped(page, stage):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lines = "".join(f"+line {number}\n" for number in range(100_000))
    answer = Assistant("| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nif a < b:\n    pass\n```", "done")
    stage.show([answer, Tool("Edit", text=lines, diffs=(Diff("big", lines),), status="done")])
    expect(page.get_by_role("cell")).to_have_text(["1", "2"])
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "if a < b:\n    pass"

    rows(page, "tool").locator("summary").click()
    expect(page.locator(".diff .added")).to_have_count(200)
    expect(page.locator(".output:not(.diff)")).not_to_contain_text("line 200")
    page.locator(".diff").get_by_role("button", name="Show more").click()
    expect(page.locator(".diff .added")).to_have_count(600)


def test_several_questions(page, stage):
    options = (Option("Red"), Option("Green"), Option("Blue"))
    questions = (
        Question("one", "Pick one", options=options, free_text=False),
        Question("many", "Pick some", options=options, multiple=True),
        Question("secret", "Passphrase", secret=True),
        Question("skipped", "Anything else", optional=True),
    )
    stage.show([Request("Questions", questions=questions)], state="requires_action")
    page.get_by_role("radio", name="Red").check()
    page.get_by_role("radio", name="Green").check()
    page.get_by_role("checkbox", name="Red").check()
    page.get_by_role("checkbox", name="Blue").check()
    page.get_by_label("Something else").fill("Teal")
    expect(page.locator("[data-decision=once]")).to_be_disabled()
    page.locator("input[type=password]").fill("hunter2")

    body = stage.posted("answer", lambda: decide(page, "once"))
    assert body["answers"] == {"one": ["Green"], "many": ["Red", "Blue", "Teal"], "secret": ["hunter2"]}


def test_the_composer_follows_capabilities_and_input_methods(page, stage):
    stage.show([], state="running")
    expect(button(page, "Steer")).to_be_hidden()

    stage.update(agent=Facts(capabilities=Capabilities(steer=True)))

    def compose_and_steer():
        composer(page).fill("日本")
        composer(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        composer(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
        composer(page).fill("日本語")
        button(page, "Steer").click()

    body = stage.posted("prompts", compose_and_steer)
    assert (body["text"], body["steer"]) == ("日本語", True)


def test_a_long_chat_pages_back_without_jumping(page, stage):
    stage.show([Assistant(f"Item {number}" + "\nmore" * (number % 4), "done") for number in range(1, 301)])
    view, row = page.locator(".chat-viewport"), page.locator(".row")
    expect(row.last).to_be_in_viewport()

    for edge, end, top in ((row.first, "1", 300), (row.last, "300", 1e9)):
        while (before := edge.get_attribute("data-id")) != end:
            watched, place = view.evaluate(SCROLL_TO, top)
            expect(edge).not_to_have_attribute("data-id", before)
            assert abs(page.locator(f".row[data-id='{watched}']").bounding_box()["y"] - place) <= 1
            assert row.count() <= 150


def test_the_stream_is_followed_only_from_the_bottom(page, stage):
    stage.show([Assistant("Paragraph\n\n" * 100)], state="running")
    stage.send(Append(1, "Filler\n\n" * 50 + "First\n\n"))
    expect(page.get_by_text("First")).to_be_in_viewport()

    view = page.locator(".chat-viewport")
    view.evaluate("view => view.scrollTop = 500")
    stage.send(Append(1, "Second"), Put(Assistant("Third", id=2)))
    expect(page.get_by_text("Third")).to_be_attached()
    assert view.evaluate("view => view.scrollTop") == 500

    button(page, "Jump to latest").click()
    stage.send(Append(2, "\n\nFiller" * 50 + "\n\nFourth"))
    expect(page.get_by_text("Fourth")).to_be_in_viewport()


def test_a_gap_in_the_stream_is_never_applied(page, stage):
    stage.show([Assistant("Whole")])
    stage.items = [Assistant("Whole and sound", id=1)]
    stage.lose_a_frame()
    stage.send(Append(1, " sound"))
    expect(rows(page, "assistant")).to_have_text("Whole and sound")
    assert stage.watches[-1]["cursor"] is None


def test_every_address_is_relative_to_the_base(page, host):
    def proxy(call):
        response = call.fetch(url=call.request.url.replace("/under/here/", "/"))
        call.fulfill(response=response, body=response.body().replace(b'<base href="/"', b'<base href="/under/here/"'))

    page.route("**/under/here/**", proxy)
    stage = Stage(page, base="/under/here/")
    stage.show([Assistant("```py\npass\n```", "done")])
    expect(page.locator(".hljs-keyword")).to_be_visible()
    page.get_by_role("link", name="New session").click()
    expect(page.locator("input[name=harness][value=demo]")).to_be_visible()
    assert page.url == f"{host.url}/under/here/new"
    loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert loaded
    assert [url for url in loaded if "/under/here/" not in url] == []
    page.unroute_all(behavior="ignoreErrors")  # a request still under way would fail in the next test
