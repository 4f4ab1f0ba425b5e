"""Plugins that run on hosts follow the hub's list."""

import json
from contextlib import suppress

from tests.plugins.support import change, configure, install, listed, remove, write_plugin
from tests.support.waiting import until

SETTINGS = [
    {"id": "size", "title": "Size", "default": 1},
    {"id": "word", "title": "Word", "default": "", "secret": True},
]
HARNESS = {"id": "extra", "name": "Extra", "command": ["./agent"]}


def write_host_plugin(folder, **fields):
    contributes = {"settings": SETTINGS, "harnesses": [HARNESS]}
    return write_plugin(folder, files={"agent": "#!/bin/sh"}, runs_on="hosts", contributes=contributes, **fields)


def states(hub):
    return {host["name"]: host["state"] for host in listed(hub)["hosts"]}


def has_harness(host):
    return "extra" in [harness["id"] for harness in host.get("/harnesses")]


def is_mended(agent):
    with suppress(FileNotFoundError):  # while its folder is replaced
        return agent.read_text() == "#!/bin/sh"


def test_a_plugin_follows_the_choice_of_hosts_also_where_they_are_away_or_join_later(fleet, tmp_path):
    hub, near = fleet.hub, fleet.add("near")
    install(hub, write_host_plugin(tmp_path), hosts=["near", "late"])
    assert states(hub) == {"near": "installed", "late": "away"}
    assert (has_harness(hub), has_harness(near)) == (False, True)
    assert near.api.delete("/plugins/acme.hello").json()["reason"].endswith("belongs to the hub. Change it there.")

    configure(hub, size=2, word="sesame")
    late = fleet.add("late")
    until(lambda: states(hub)["late"] == "installed")
    for host in (near, late):
        assert listed(host)["settings"] == {"size": 2}
        assert json.loads((host.home / "plugin-secrets.json").read_text()) == {"acme.hello": {"word": "sesame"}}

    install(hub, write_host_plugin(tmp_path, version="1.1.0"))
    assert (listed(late)["manifest"]["version"], listed(late)["settings"]) == ("1.1.0", {"size": 2})
    change(hub, enabled=False)
    assert not has_harness(near)
    change(hub, enabled=True, hosts=["hub", "late"])
    assert (has_harness(hub), listed(near)) == (True, None)
    assert not list(near.home.glob("plugins/packages/*"))
    assert "sesame" not in (near.home / "plugin-secrets.json").read_text()

    change(hub, hosts=["hub", "late", "near"])
    hub.api.delete("/hosts/near").raise_for_status()
    late.kill()
    until(lambda: states(hub) == {"hub": "installed", "late": "away"})
    remove(hub)
    late.start()
    until(lambda: listed(late) is None)


def test_a_hosts_copy_is_mended_and_outlasts_a_damaged_hub(fleet, tmp_path):
    hub, near = fleet.hub, fleet.add("near")
    install(near, write_plugin(tmp_path / "own"))
    [_, refused] = install(hub, write_host_plugin(tmp_path), hosts=["*"])["hosts"]
    assert (refused["state"], refused["problem"]) == ("failed", "That host has a plugin of its own with this id.")
    remove(near)
    configure(hub, size=3)
    assert states(hub) == {"hub": "installed", "near": "installed"}

    [agent] = near.home.glob("plugins/packages/*/agent")
    agent.write_text("#!/bin/altered")
    started = hub.api.post("/sessions", json={"harness": "extra", "host": "near", "cwd": str(near.project)})
    assert started.json()["code"] == "plugin_changed"
    until(lambda: is_mended(agent) and has_harness(near))

    (index := hub.home / "plugins/installed.json").write_text("{")
    hub.restart().until_host("near")
    for request in (hub.api.get("/plugins"), hub.api.post("/plugin-offers", json={"source": str(tmp_path)})):
        assert "installed.json is damaged" in request.json()["reason"]
    assert (index.read_text(), has_harness(near)) == ("{", True)

    index.unlink()
    hub.restart()
    until(lambda: listed(near) is None)
