"""The routes that serve a plugin's files to the page."""

import httpx

from tests.plugins.support import EXAMPLES, change, install


def test_a_key_opens_one_plugins_files_while_it_is_enabled_and_the_login_lasts(stand_in_host):
    host = stand_in_host
    install(host, EXAMPLES / "sandboxed")
    install(host, EXAMPLES / "trusted", trust_module=True)
    login = host.post("/logins", name="page")
    headers = {"authorization": f"Bearer {login['secret']}"}
    key = host.api.get("/plugins/example.notes/files", headers=headers).json()["key"]

    with httpx.Client(base_url=f"{host.url}/api/v1", headers={"origin": "null"}) as frame:

        def status(path, plugin="example.notes", key=key):
            return frame.get(f"/plugin-files/{plugin}/{key}/{path}").status_code

        assert status("notes.html") == status("outrider.js") == 200
        for outside in ("..%2F..%2Finstalled.json", f"{host.home}/plugins/installed.json", "a%00", "x" * 300, ""):
            assert status(outside) == 404
        assert status("tally.js", plugin="example.tally") == status("notes.html", key=f"{key[:-1]}é") == 401
        assert frame.get("/sessions", headers=headers).status_code == 403

        change(host, "example.notes", enabled=False)
        assert status("notes.html") == 401
        change(host, "example.notes", enabled=True)
        assert status("notes.html") == 200
        host.api.delete(f"/logins/{login['login']['id']}").raise_for_status()
        assert status("notes.html") == 401

    next(host.home.glob("plugins/packages/*/tally.js")).write_text("// not what was consented to")
    assert host.api.get("/plugins/example.tally/files").json()["code"] == "plugin_changed"
