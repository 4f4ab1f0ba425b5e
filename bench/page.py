"""The page in Chromium, against a real host with stand-in agents."""

import gzip
import json
import statistics
from collections.abc import Callable, Iterator
from typing import Any

from playwright.sync_api import Page, expect, sync_playwright

from bench.rig import idle_sessions, running_host
from tests.frontend.web.driver import CHROMIUM, DESKTOP
from tests.support.host import Host

Rows = Iterator[tuple[str, str]]

LONG_ITEMS, SCROLLED_ITEMS = 60_000, 3_000
MEASURED_FROM, MEASURED_TOKENS, TOKEN_BYTES = (4_000, 400_000), 200, 20
PANES, KEYS = 8, 200
PATIENCE_MS = 120_000

SECTION = (
    "## A heading\n\nSome **bold** words, `code` and a [link](https://example.org), in a paragraph that is long "
    "enough to wrap at least once in the column of a chat.\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    "```py\ndef total(prices):\n    return sum(prices)\n```\n\n"
)
LONG_SESSION = f"""python for n in range({LONG_ITEMS // 4}):
    say(f"Item {{n}}\\n\\n" + {SECTION!r} if n % 3 == 0 else f"Item {{n}}, in a sentence.")
    for call in "abc":
        use = dict(type="tool_use", id=call, name="Bash", input=dict(command=f"make {{n}}"))
        emit(type="assistant", message=message(use))
        emit(type="user", message=dict(content=[dict(type="tool_result", tool_use_id=call, content="ok\\n" * 20)]))
"""

# The measured tokens come slowly enough to be drawn one by one, so that no cost of a frame is shared.
LONG_ANSWER = f"""python text = {SECTION!r} * 2_000
def wait_for(name):
    while not os.path.exists(name): time.sleep(0.02)
def tokens(at=0):
    for start in {MEASURED_FROM}:
        yield from (text[n : min(n + 2_000, start)] for n in range(at, start, 2_000))
        wait_for(str(start))
        at = start + {MEASURED_TOKENS * TOKEN_BYTES}
        for n in range(start, at, {TOKEN_BYTES}):
            time.sleep(0.04)
            yield text[n : n + {TOKEN_BYTES}]
        wait_for(f"{{start}}.done")
stream(tokens())
"""
# 100 tokens a second, of 5 characters each, is a fast model.
ENDLESS_ANSWER = f"""python text = {SECTION!r} * 2_000
stream(text[5 * n : 5 * n + 5] for n, _ in enumerate(paced_texts(len(text) // 5, 100, 0)))
"""

# From the click until the frame after the one that shows the last row.
OPEN = """async (link) => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    link.click();
    while (!document.querySelector(".row[data-kind=turn]")) await frame();
    await frame();
    return performance.now() - start;
}"""
SCROLL_BACK = """async (view, items) => {
    const first = () => Number(view.querySelector(".row").dataset.id);
    for (const goal = first() - items; first() > goal; view.scrollTop -= 200) await new Promise(requestAnimationFrame);
}"""
COUNT_STREAMED = """
window.streamed = 0;
const parse = JSON.parse;
JSON.parse = (text) => {
    const frame = parse(text);
    for (const operation of frame?.ops ?? []) streamed += operation.text?.length ?? 0;
    return frame;
};"""
RECEIVED = """async (characters) => {
    while (streamed < characters) await new Promise((later) => setTimeout(later, 50));
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
}"""
COLOURED = "() => [...document.querySelectorAll('.code')].slice(0, -1).every((code) => code.querySelector('span *'))"
# From each key's own time stamp until a task after the next paint.
TIME_KEYS = """() => {
    window.delays = [];
    addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => {
        scheduler.postTask(() => delays.push(performance.now() - timeStamp), { priority: "user-blocking" });
    }), true);
}"""


def page() -> Rows:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for measure in (_weight, _long_session, _long_answer, _typing):
            with running_host() as host, browser.new_context(base_url=f"{host.url}/", **DESKTOP) as context:
                context.set_default_timeout(PATIENCE_MS)
                yield from measure(host, context.new_page())


def _weight(host: Host, tab: Page) -> Rows:
    [session] = idle_sessions(host, 1)
    tab.context.request.get(host.login_url())
    tab.goto(f"sessions/{session}")
    tab.locator(".row[data-kind=turn]").wait_for()
    loaded = tab.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    size = sum(len(gzip.compress(tab.request.get(url).body())) for url in loaded if url.endswith(".js"))
    yield "Gzipped JavaScript to show a chat", f"{size / 1000:.0f} KB"


def _long_session(host: Host, tab: Page) -> Rows:
    session = host.run("claude", LONG_SESSION, title="Long")
    assert host.wait(session) == "idle"
    tab.goto(host.login_url())
    times = []
    for _ in range(5):
        tab.evaluate("localStorage.clear(); sessionStorage.clear()")
        tab.goto("new")
        times.append(tab.locator(f"a[href$='{session}']").first.evaluate(OPEN))
    yield f"Opening a session of {LONG_ITEMS:,} items, median of 5", f"{statistics.median(times):.0f} ms"
    tasks = _tasks(tab, lambda: tab.locator(".chat-viewport").evaluate(SCROLL_BACK, SCROLLED_ITEMS))
    yield f"Longest task while scrolling back {SCROLLED_ITEMS:,} items", _longest(tasks)


def _longest(tasks: list[dict[str, Any]]) -> str:
    elapsed, busy = (max(task.get(clock, 0) for task in tasks) / 1000 for clock in ("dur", "tdur"))
    return f"{elapsed:.0f} ms; by processor time, {busy:.0f} ms"


def _tasks(tab: Page, act: Callable[[], object]) -> list[dict[str, Any]]:
    """The tasks of the page's main thread, from Chromium's trace."""
    browser = tab.context.browser
    assert browser
    browser.start_tracing(page=tab, categories=["disabled-by-default-devtools.timeline"])
    act()
    events = json.loads(browser.stop_tracing())["traceEvents"]
    main = {(event["pid"], event["tid"]) for event in events if event.get("args", {}).get("name") == "CrRendererMain"}
    return [event for event in events if event["name"] == "RunTask" and (event["pid"], event["tid"]) in main]


def _long_answer(host: Host, tab: Page) -> Rows:
    [session] = idle_sessions(host, 1)
    tab.goto(host.login_url())
    tab.add_init_script(COUNT_STREAMED)
    tab.goto(f"sessions/{session}")
    tab.locator(".row[data-kind=turn]").wait_for()
    tools = tab.context.new_cdp_session(tab)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_seconds() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    host.send(session, LONG_ANSWER)
    for start in MEASURED_FROM:
        tab.evaluate(RECEIVED, start)
        tab.wait_for_function(COLOURED)
        before = busy_seconds()
        (host.project / str(start)).touch()
        tab.evaluate(RECEIVED, start + MEASURED_TOKENS * TOKEN_BYTES)
        cost = (busy_seconds() - before) / MEASURED_TOKENS * 1000
        (host.project / f"{start}.done").touch()
        yield f"Processor time to show a token, {start // 1000} KB into an answer", f"{cost:.2f} ms"


def _typing(host: Host, tab: Page) -> Rows:
    sessions = idle_sessions(host, PANES)
    tab.goto(host.login_url())
    _show_side_by_side(tab, sessions)
    for session in sessions:
        host.send(session, ENDLESS_ANSWER)
    expect(tab.locator(".chat:has(.markdown table):has(.chat-working)")).to_have_count(PANES, timeout=PATIENCE_MS)
    tab.evaluate(TIME_KEYS)
    field = tab.get_by_role("textbox", name="Message").first
    field.press_sequentially("word " * (KEYS // 5), delay=60)
    tab.wait_for_function(f"() => delays.length === {KEYS}")
    delays = tab.evaluate("delays")
    figure = f"{statistics.median(delays):.0f} ms, {statistics.quantiles(delays, n=20)[-1]:.0f} ms"
    yield f"Key to paint with {PANES} streaming panes: median, 95th percentile", figure
    tasks = _tasks(tab, lambda: field.press_sequentially("word " * 5, delay=60))
    yield "Longest task meanwhile", _longest(tasks)


def _show_side_by_side(tab: Page, sessions: list[str]) -> None:
    for number, session in enumerate(sessions):
        if number:
            tab.keyboard.press("Control+,")
            tab.keyboard.press("ArrowDown" if number % 2 else "ArrowRight")
        tab.locator(f"a[href$='{session}']").first.click()
        expect(tab.locator(".chat")).to_have_count(number + 1)
