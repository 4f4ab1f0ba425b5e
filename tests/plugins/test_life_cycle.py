"""Installing, changing and removing plugins on a running host."""

import json
import tarfile

import pytest

from actors.plugins.shelf import Installed, Shelf
from bus.messages import Refusal
from gateway.routes import plugins as plugin_routes
from gateway.routing import ENDPOINTS
from gateway.version import VERSION
from tests.plugins.support import change, configure, consent, install, listed, offer, remove, write_plugin
from tests.support.waiting import PATIENCE, until
from wrappers.plugin.package import read_package

SETTINGS = [
    {"id": "size", "title": "Size", "default": 1},
    {"id": "tone", "title": "Tone", "default": "warm", "choices": ["warm", "cold"]},
    {"id": "word", "title": "Word", "default": "", "secret": True},
]
HELLO = "/plugins/acme.hello"


def refusal(host, method, path, **body):
    response = host.api.request(method, path, json=body)
    assert response.is_client_error, response.text
    return f"{response.json()['code']}: {response.json()['reason']}"


def test_consent_is_for_one_content_from_one_source(stand_in_host, tmp_path):
    host, folder = stand_in_host, write_plugin(tmp_path, files={"page.js": "1"}, module="page.js")
    first = offer(host, folder)
    assert (first["trust"], first["changes"], listed(host)) == (["trusted"], None, None)
    assert "no_offer" in refusal(host, "POST", "/plugins", source="/elsewhere", digest=first["digest"])

    write_plugin(tmp_path, files={"page.js": "2"}, module="page.js", capabilities=["storage"], server=["cat"])
    with host.socket() as socket:
        socket.send(json.dumps({"type": "watch_plugins"}))
        socket.recv(PATIENCE)
        assert not consent(host, first)["module_trusted"]
        assert json.loads(socket.recv(PATIENCE)) == {"type": "plugins_changed"}
    [installed] = host.home.glob("plugins/packages/*/page.js")
    assert installed.read_text() == "1"
    assert "plugin_changed" in refusal(host, "PATCH", HELLO, trust_module=True)
    assert change(host, trust_module=True, digest=first["digest"])["module_trusted"]

    second = host.post(f"{HELLO}/update")
    new = {"capabilities": ["storage"], "trust": ["server"], "commands": [["cat"]], "unchanged": False}
    assert second["changes"] == {
        **new,
        "version": "1.0.0",
        "source": str(folder),
        "files": ["outrider-plugin.json", "page.js"],
    }
    assert second["confined"] is not None
    assert listed(host)["digest"] == first["digest"]
    assert not consent(host, second)["module_trusted"]
    assert not installed.exists()
    assert host.post(f"{HELLO}/update")["changes"]["unchanged"]

    [installed] = host.home.glob("plugins/packages/*/page.js")
    change(host, enabled=False)
    installed.write_text("altered")
    assert "plugin_changed" in refusal(host, "PATCH", HELLO, enabled=True)
    until(lambda: "Its files have changed" in (listed(host)["problem"] or ""))
    again = host.post(f"{HELLO}/update")
    assert again["changes"]["files"] == ["page.js"]
    assert (consent(host, again)["enabled"], installed.read_text()) == (True, "2")

    packed = read_package(folder).pack()
    uploaded = host.api.post("/plugin-offers/upload", params={"source": "laptop:a.zip"}, content=packed).json()
    assert (uploaded["digest"], uploaded["changes"]["unchanged"]) == (second["digest"], False)
    assert consent(host, uploaded)["source"] == "laptop:a.zip"
    assert '"source":"laptop:a.zip"' in host.api.get("/audit").text
    assert "plugin_uploaded" in refusal(host, "POST", f"{HELLO}/update")

    for fields, error in [
        ({"engines": {"outrider": ">=99"}}, "needs Outrider >=99"),
        ({"id": "outrider.hello"}, "is kept for the plugins that come with Outrider"),
        ({"contributes": {"harnesses": [{"id": "claude", "name": "A", "command": ["a"]}]}}, "harnesses[0].id"),
    ]:
        assert error in refusal(host, "POST", "/plugin-offers", source=str(write_plugin(tmp_path / "bad", **fields)))


def test_settings_are_checked_and_secrets_stay_on_the_host(stand_in_host, tmp_path):
    host = stand_in_host
    install(host, write_plugin(tmp_path, contributes={"settings": SETTINGS}))
    for values, error in [
        ({"size": True}, "plugin.acme.hello.size: it must be a whole number"),
        ({"size": 10**30}, "malformed"),
        ({"size": 5, "tone": "loud"}, "tone: it must be one of warm, cold"),
        ({"colour": 1}, "The plugin has: size, tone, word"),
    ]:
        assert error in refusal(host, "PATCH", f"{HELLO}/settings", values=values)
    assert "no hosts to choose" in refusal(host, "PATCH", HELLO, hosts=["*"])
    assert configure(host, word="sesame", **{"plugin.acme.hello.tone": "cold"})["secrets_set"] == ["word"]

    plugin = listed(host.restart())
    assert (plugin["settings"], plugin["secrets_set"]) == ({"size": 1, "tone": "cold"}, ["word"])
    host.cli("backup", tmp_path / "backup.tar.gz")
    with tarfile.open(tmp_path / "backup.tar.gz") as backup:
        saved = b"".join(backup.extractfile(member).read() for member in backup if member.isfile())
    assert b'"tone":"cold"' in saved
    assert b"sesame" not in saved

    updated = install(host, write_plugin(tmp_path, version="1.0.1", contributes={"settings": SETTINGS}))
    assert updated["secrets_set"] == ["word"]
    (tmp_path / "elsewhere").mkdir()
    namesake = install(host, write_plugin(tmp_path / "elsewhere", contributes={"settings": SETTINGS}))
    assert (namesake["settings"]["tone"], namesake["secrets_set"]) == ("cold", [])
    install(host, write_plugin(tmp_path, contributes={"settings": SETTINGS}))
    configure(host, word="sesame")

    laid_open = [{**SETTINGS[1], "choices": ["warm"]}, {**SETTINGS[2], "secret": False}]
    updated = install(host, write_plugin(tmp_path, contributes={"settings": laid_open}))
    assert updated["settings"] == {"tone": "warm", "word": ""}

    (data := host.home / "plugins/data/acme.hello").mkdir(parents=True)
    remove(host)
    assert (listed(host), data.exists(), list(host.home.glob("plugins/packages/*"))) == (None, False, [])

    built_in = next(plugin for plugin in host.get("/plugins") if plugin["built_in"])
    assert (built_in["enabled"], built_in["manifest"]["version"]) == (False, VERSION)
    assert "not removed" in refusal(host, "DELETE", f"/plugins/{built_in['id']}")


def test_every_route_is_for_the_person():
    assert {each.access for each in ENDPOINTS if each.function.__module__ == plugin_routes.__name__} == {"person"}


def open_shelf(home, version):
    return Shelf(home / "plugins", home / "secrets.json", version)


def test_a_new_outrider_disables_a_plugin_that_does_not_fit_it(tmp_path):
    manifest = read_package(write_plugin(tmp_path, engines={"outrider": "<1"})).manifest
    open_shelf(tmp_path, "0.8.0").save({manifest.id: Installed(manifest, "source", "digest", checked_with="0.8.0")})
    assert open_shelf(tmp_path, "0.9.0").find_enabled(manifest.id)
    for _ in ("the first start", "the next"):
        with pytest.raises(Refusal, match=r"needs Outrider <1, and this is 1\.0\.0"):
            open_shelf(tmp_path, "1.0.0").find_enabled(manifest.id)
