"""Installing, notifications, pairing and the on-screen keyboard."""

import io
import json

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.frontend.web.access import assert_accessible
from tests.frontend.web.driver import CHROMIUM, PHONE, button, composer, rows
from tests.support.push_service import PushService
from tests.support.waiting import until

# Chromium subscribes only with its vendor's service, so this gives the page our own.
SUBSCRIBE_WITH = """(subscription) => {
    let current = null;
    PushManager.prototype.getSubscription = async () => current;
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        window.signer = applicationServerKey;
        return (current = { ...subscription, toJSON: () => subscription, unsubscribe: async () => (current = null) });
    };
}"""
# Listing notifications while one is being shown can lose it, so the test waits for the showing to end.
NOTE_SHOWING = """() => {
    const show = registration.showNotification.bind(registration);
    registration.showNotification = (...parts) => show(...parts).then(() => (self.shown = true));
}"""
SHOWN = "async () => (await registration.getNotifications()).map(({ title, body }) => [title, body])"
CLICK = """async () => {
    const [notification] = await registration.getNotifications();
    dispatchEvent(new NotificationEvent("notificationclick", { notification }));
}"""


@pytest.fixture
def profile(browser, tmp_path):
    """An ordinary window. Playwright's others are private, where nothing is installed or pushed."""
    with browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=CHROMIUM, channel="chromium", permissions=["notifications"], **PHONE
    ) as context:
        yield context


def test_the_page_is_installable_and_a_notification_opens_its_session(host, profile):
    page = profile.pages[0]
    page.goto(host.login_url())
    devtools, registrations = profile.new_cdp_session(page), []
    assert devtools.send("Page.getAppManifest")["errors"] == []
    assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []

    with PushService() as service:
        page.add_init_script(f"({SUBSCRIBE_WITH})({json.dumps(service.subscription)})")
        page.goto(f"{host.url}/settings")
        button(page, "Turn on notifications").tap()
        expect(button(page, "Send a test")).to_be_visible()
        host.run("demo", "[[run make]]", title="<b>Release</b>")
        [message] = service.received(1, page.evaluate("signer"))

    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    # Events arrive only during a call.
    ours = until(lambda: page.title() and [each for each in registrations if each["scopeURL"] == f"{host.url}/"])
    delivery = {"origin": host.url, "registrationId": ours[0]["registrationId"], "data": json.dumps(message)}
    [worker] = profile.service_workers
    worker.evaluate(NOTE_SHOWING)
    devtools.send("ServiceWorker.deliverPushMessage", delivery)
    until(lambda: worker.evaluate("self.shown"))
    assert worker.evaluate(SHOWN) == [["<b>Release</b>", "Needs your approval · local"]]

    button(page, "Turn off notifications").tap()
    expect(button(page, "Turn on notifications")).to_be_visible()
    assert json.loads((host.home / "push.json").read_text())["subscriptions"] == {}
    worker.evaluate(CLICK)
    expect(page).to_have_url(f"{host.url}/{message['path']}")
    expect(page.locator(".request")).to_contain_text("make")
    assert page.evaluate("caches.keys()") == []


def test_a_phone_is_paired_listed_and_revoked(host, open_page, device):
    direct = host.url
    page = open_page(**device)
    page.goto("settings")
    button(page, "Pair a phone").click()
    expect(page.get_by_role("dialog")).to_contain_text("A phone cannot open this link")
    button(page, "Close").click()

    (host.home / "config.toml").write_text('url = "https://outrider.example"')
    host.restart()
    button(page, "Pair a phone").click()
    picture = page.get_by_role("img", name="QR code").screenshot()
    link = zxingcpp.read_barcode(Image.open(io.BytesIO(picture))).text
    assert link.startswith("https://outrider.example/login?code=")
    assert_accessible(page)

    with page.context.browser.new_context(**PHONE, user_agent="Mozilla/5.0 (iPhone) Safari/604.1") as other:
        phone = other.new_page()
        phone.goto(direct)
        phone.get_by_role("textbox", name="paste a login link").fill(link)
        button(phone, "Log in").tap()
        expect(page.get_by_role("dialog")).to_contain_text("Safari · iPhone is logged in.")
        button(page, "Done").click()
        expect(page.locator(".logins li")).to_contain_text(["This browser", "Safari · iPhone", "tests"])
        assert_accessible(page)
        button(page, "Revoke Safari · iPhone").click()
        button(page, "Revoke").click()
        expect(page.locator(".logins li")).to_have_count(2)
        expect(button(phone, "Log in")).to_be_visible()


def test_neither_the_keyboard_nor_the_screens_edges_hide_the_composer(host, open_page):
    page = open_page(**PHONE)
    page.goto(f"sessions/{host.run('demo', '[[say Hello]]')}")
    expect(rows(page, "assistant")).to_have_text("Hello")

    def lowest():
        box = composer(page).bounding_box()
        return box["y"] + box["height"]

    before = lowest()
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", {"insets": {"bottom": 34}})
    until(lambda: lowest() == before - 34, lowest)

    as_safari_does = """(height) => {
        Object.defineProperty(visualViewport, "height", { value: height, configurable: true });
        visualViewport.dispatchEvent(new Event("resize"));
    }"""
    page.evaluate(as_safari_does, 367)
    assert lowest() == before - 300
    page.evaluate(as_safari_does, 667)
    assert lowest() == before - 34
