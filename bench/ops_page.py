"""How the page's Ops view copes with 1,000 actors."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack

from playwright.sync_api import sync_playwright

from bench.ops import ACTORS, CROWDED, patched_host
from tests.frontend.web.driver import DESKTOP

KEY_TIMES = """async () => {
    const field = document.querySelector(".ops [type=search]"), times = [];
    for (let step = 0; step < 60; step++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        field.value = "extra/123".slice(0, step % 10);
        field.dispatchEvent(new Event("input"));
        await new Promise(done => setTimeout(done));  // which is after the paint
        times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
}"""
REFRESHES = 5


def ops_page() -> Iterator[tuple[str, str]]:
    with ExitStack() as stack:
        host = patched_host(stack, CROWDED)
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=f"{host.url}/", **DESKTOP)
        page.goto(host.login_url())
        page.goto("ops")
        page.locator(".ops-table").wait_for()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy_seconds() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(float(metric["value"]) for metric in metrics if metric["name"] == "TaskDuration")

        def refresh_cost() -> str:
            before = busy_seconds()
            for _ in range(REFRESHES):
                page.wait_for_event("response", lambda response: "actors/tree" in response.url)
            return f"{(busy_seconds() - before) / REFRESHES * 1000:.0f} ms"

        yield f"Ops view of {ACTORS:,} actors: the page's CPU for a refresh", refresh_cost()
        times = page.evaluate(KEY_TIMES)
        yield "A key in its filter: p50 / worst", f"{times[len(times) // 2]:.0f} / {times[-1]:.0f} ms"
        page.get_by_role("searchbox", name="Filter by name").fill("")
        while (more := page.locator(".ops-branch > .button")).count():
            more.click()
        yield "A refresh with every row shown", refresh_cost()
