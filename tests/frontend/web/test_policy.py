"""The content security policy. That no flow breaches it is checked in every test, by ``open_page``."""

from playwright.sync_api import expect

from tests.frontend.web.driver import rows

ATTEMPTS = """async (elsewhere) => {
    const breaches = [];
    const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
    const attempts = [
        () => add("p", { innerHTML: "<img src=x onerror=alert(1)>" }),
        () => add("p", { innerHTML: '<span class="a" onclick="alert(1)">' }),
        () => add("script", { textContent: "alert(1)" }),
        () => add("img", { src: elsewhere }),
        () => add("link", { rel: "stylesheet", href: elsewhere }),
        () => add("iframe", { src: `${elsewhere}/api/v1/plugin-files/` }),
        () => add("iframe", { src: "/api/v1/health" }),
        () => fetch(elsewhere).catch(() => {}),
        () => add("form", { action: elsewhere }).submit(),
    ];
    for (const attempt of attempts) {
        const breach = new Promise((resolve) => addEventListener("securitypolicyviolation", resolve, { once: true }));
        try { attempt(); } catch {}
        breaches.push((await breach).effectiveDirective);
    }
    return breaches;
}"""


def test_the_browser_enforces_the_policy(browser, host):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(host.login_url())
        breaches = page.evaluate(ATTEMPTS, host.url.replace("127.0.0.1", "localhost"))
    markup = ["require-trusted-types-for"] * 3
    frames = ["frame-src"] * 2  # one policy names the host, and another the path
    assert breaches == [*markup, "img-src", "style-src-elem", *frames, "connect-src", "form-action"]


def test_highlighted_code_and_entities_pass_it(host, page):
    session = host.run(
        "demo", '[[say Fish &amp; chips\n\n```html\n<a href="x"><script>let a = 1 < 2</script></a>\n```]]'
    )
    page.goto(f"sessions/{session}")
    expect(rows(page, "assistant")).to_contain_text("Fish & chips")
    expect(rows(page, "assistant").locator(".hljs-keyword")).to_have_text("let")
