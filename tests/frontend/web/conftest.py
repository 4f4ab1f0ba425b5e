import pytest
from playwright.sync_api import expect, sync_playwright

from tests.frontend.web.driver import CHROMIUM, DESKTOP, HEADLESS_SHELL, PHONE, WEB
from tests.frontend.web.stage import Stage

PATIENCE_MS = 45_000
REPORT_BREACHES = """addEventListener("securitypolicyviolation", (breach) =>
    console.error("Content Security Policy:", breach.effectiveDirective, breach.blockedURI, breach.sample))"""
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")  # Playwright keeps an event loop running, which other folders' tests must not meet
def browser():
    assert (WEB / "dist" / "index.html").exists(), "The page is not built: run `npm run build` in frontend/web."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=HEADLESS_SHELL or CHROMIUM)


@pytest.fixture
def open_page(browser, host):
    """Opens a logged-in page. An uncaught error or a breach of the content security policy fails the test."""
    contexts, faults = [], []

    def open_page(on=host, **device):
        context = browser.new_context(base_url=f"{on.url}/", **(device or DESKTOP))
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(REPORT_BREACHES)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(on.login_url())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def device(request):
    """Runs the test at both sizes: ``open_page(**device)``."""
    return request.param


@pytest.fixture
def stage(page):
    return Stage(page)
