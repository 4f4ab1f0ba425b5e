"""Behind the system's nginx under a sub-path, and over the host's own TLS."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.frontend.web.driver import PHONE, decide, rows, start, words
from tests.support.nginx import behind_nginx


def as_documented(snippet):
    return snippet


def stripping(snippet):
    return snippet.replace(":7433;", ":7433/;")


def stripping_and_renaming(snippet):
    return stripping(snippet).replace("proxy_set_header Host $http_host;", "")


@pytest.mark.parametrize("edit", [as_documented, stripping, stripping_and_renaming])
def test_the_page_and_the_cli_work_under_a_sub_path(host, open_page, tmp_path, edit):
    with behind_nginx(host, tmp_path, edit) as direct:
        assert host.url.endswith("/outrider")
        page = open_page()
        assert [cookie["path"].rstrip("/") for cookie in page.context.cookies()] == ["/outrider"]
        start(page, host.project, "[[stream 20 5]] [[run make]]")
        expect(rows(page, "assistant")).to_have_text(words(20))  # the turn is still open
        expect(page).to_have_url(re.compile(rf"{host.url}/sessions/\w+"))
        page.reload()
        decide(page, "once")
        expect(rows(page, "request")).to_contain_text("Allowed")
        assert page.evaluate("navigator.serviceWorker.ready.then(({scope}) => scope)") == f"{host.url}/"

        large = "x" * 2_000_000  # more than nginx takes by default
        assert host.api.post("/logins", json={"name": large}).json()["code"] == "bad_request"
        remote = {"OUTRIDER_TOKEN": host.token}
        assert "Hello" in host.cli("--url", host.url, "run", "demo", "[[say Hello]]", environment=remote).stdout
        assert "code=" not in (tmp_path / "access.log").read_text()

        if edit is as_documented:
            assert httpx.get(f"{direct}/outrider").headers["location"] == "/outrider/"
            view = page.url.replace(host.url, direct)
            page.goto(host.login_url().replace(host.url, direct))
            page.goto(view)
            expect(rows(page, "request")).to_contain_text("Allowed")


def test_the_page_streams_over_tls(host, open_page):
    (host.home / "config.toml").write_text("tls_self_signed = true")
    host.restart()
    page = open_page(**PHONE, ignore_https_errors=True)
    start(page, host.project, "[[stream 20 5]]")
    expect(rows(page, "assistant")).to_have_text(words(20))
    assert page.url.startswith("https://")
    host.stop()  # cleanly, though a browser is connected
    assert "ERROR" not in host.log.read_text()
