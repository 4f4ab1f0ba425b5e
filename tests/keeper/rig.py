"""Hosts whose keeper runs the real OpenCode, or a stand-in for what that cannot be made to do."""

import json
import sys
from pathlib import Path

import psutil

from tests.support.repository import make_repository
from tests.support.waiting import until

HELPER = "opencode-server"


def with_snapshots(host):
    """OpenCode reverts files only in a repository, and by snapshots that the other tests do without."""
    make_repository(host.project)
    path = Path(host.environment["HOME"], ".config/opencode/opencode.json")
    config = json.loads(path.read_text()) | {"snapshot": True, "permission": {"edit": "allow"}}
    config["provider"]["scripted"]["options"] |= {
        "apiKey": "plain-key",
        "headers": {"x-team": "dummy", "x-seat": "plain-header"},
    }
    path.write_text(json.dumps(config))


def switch(host, on):
    assert host.api.put("/keeper", json={"on": on}).status_code == 200


def service(host):
    return host.get("/keeper")["services"][0]


def until_state(host, state):
    until(lambda: service(host)["state"] == state, lambda: service(host))


def recorded(host):
    return json.loads((host.home / "keeper/opencode/server.json").read_text())


def server_process(host):
    waiter = psutil.Process(int((host.home / "guard/helpers" / HELPER / "run/pid").read_text()))
    return next(each for each in waiter.children(recursive=True) if each.net_connections("tcp"))


def code_of(response):
    assert response.status_code != 200, response.text
    return response.json()["code"]


def install_stand_in(folder):
    folder.mkdir()
    program = folder / "opencode"
    program.write_text(f'#!/bin/sh\nexec {sys.executable} -I -S {Path(__file__).with_name("stand_in.py")} "$@"\n')
    program.chmod(0o755)
    return {"PATH": f"{folder}:/usr/bin:/bin", "HOME": str(folder)}
