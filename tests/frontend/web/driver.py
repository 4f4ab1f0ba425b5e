"""What a person does on the page, and where they look."""

import base64
import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.model import script

WEB = Path(__file__).parents[3] / "frontend" / "web"
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
HEADLESS_SHELL = shutil.which("chromium-headless-shell")
"""The same engine without a browser's windows round it, which cost as much to open as the page does."""
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
PIXEL = base64.b64decode(script.PIXEL)


def start(page, folder, prompt, harness="demo"):
    page.get_by_role("link", name="New session").click()
    page.locator(f"input[name=harness][value={harness}]").check()
    page.get_by_role("combobox", name="Folder").fill(str(folder))
    page.get_by_role("textbox", name="Prompt").fill(prompt)
    button(page, "Start").click()
    page.locator(".group[data-active=true] .chat").wait_for()


def send(page, text):
    composer(page).fill(text)
    composer(page).press("Enter")
    expect(composer(page)).to_have_value("")


def composer(page):
    return page.get_by_role("textbox", name="Message")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def decide(page, decision):
    page.locator(f".request [data-decision={decision}]").click()


def rows(page, kind):
    return page.locator(f".row[data-kind={kind}]")


def expect_state(page, state):
    expect(page.locator("[data-chip=state]")).to_have_text(state)


def words(count):
    """What the script step ``stream`` says."""
    return " ".join(f"w{number}" for number in range(count))
