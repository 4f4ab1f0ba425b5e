"""How the page's sidebar copes with 10,000 sessions."""

import shutil
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from bench.rig import running_host
from tests.frontend.web.driver import DESKTOP
from tests.frontend.web.stage import Stage, summary

SESSIONS = 10_000
FRAME_TIMES = """async kind => {
    const list = document.querySelector(".session-list"), field = document.querySelector(".sidebar-filter input");
    const times = [];
    for (let step = 0; step < 120; step++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        if (kind === "scroll") list.scrollTop += 1_000;
        else field.value = "task 1234".slice(0, step % 10);
        (kind === "scroll" ? list : field).dispatchEvent(new Event(kind));
        await new Promise(done => setTimeout(done));  // which is after the paint
        times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
}"""


def sidebar() -> Iterator[tuple[str, str]]:
    others = [
        summary(id=f"s{n}", title=f"Task {n}", host=f"host{n % 20}", cwd=f"/srv/project{n % 500}")
        for n in range(SESSIONS)
    ]
    with running_host() as host, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=f"{host.url}/", **DESKTOP)
        page.goto(host.login_url())
        Stage(page).show([], others)
        yield f"Sidebar of {SESSIONS:,} sessions: rows drawn", str(page.locator(".session-rows > li").count())
        for kind, row in (("scroll", "A frame while it scrolls"), ("input", "A key in its filter")):
            times = page.evaluate(FRAME_TIMES, kind)
            yield f"{row}: p50 / worst", f"{times[len(times) // 2]:.0f} / {times[-1]:.0f} ms"
