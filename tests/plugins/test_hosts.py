"""Plugins that run on hosts follow the hub's list."""

import json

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

    late.kill()
    until(lambda: states(hub) == {"hub": "installed", "late": "away"})
    remove(hub)
    late.start()
    until(lambda: listed(late) is None)
