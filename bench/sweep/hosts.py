"""Recipes for what concerns a whole host, or the fleet."""

import json
from pathlib import Path

from bench.sweep.homes import until_indexed
from bench.sweep.stopwatch import Call, Stopwatch
from tests.plugins.support import write_plugin
from tests.support.push_service import PushService

SERVER = """#!/usr/bin/env python3
import json, sys
for request in map(json.loads, sys.stdin):
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": {"json": "Done"}}), flush=True)
"""
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def listing(watch: Stopwatch) -> None:
    for path in ("/sessions", "/inbox", "/conversations", "/prompt-history", "/usage", "/usage/rows"):
        watch.get(path)
    for path in ("/sessions", "/inbox"):
        watch.get(path, limit=100)
    watch.get("/usage", by="session")
    with watch.timing(Call("GET /search", " after new turns")):
        watch.hub.get("/search", text="records", host=watch.host.name)
    until_indexed(watch.host)
    assert watch.get("/search", text="records")["hits"]
    with watch.hub.socket() as socket:
        with watch.timing(Call("WS /ws", " list")):
            socket.send(json.dumps({"type": "watch_list"}))
            frame = socket.recv()
        assert json.loads(frame)["sessions"]
    for line in ("ls", "ls --limit 100", "ls --all", "ls --json", "inbox", "usage", "search records"):
        watch.cli(line)


def monitoring(watch: Stopwatch) -> None:
    for path in ("health", "ready", "openapi.json", "metrics", "logs", "audit", "doctor", "harnesses", "addons"):
        watch.get(f"/{path}")
    for path in ("actors", "actors/tree", "dead-letters", "guard", "guard/history", "evidence/actors", "confinement"):
        watch.get(f"/{path}")
    watch.post("/doctor/status", host=watch.host.name)
    watch.get("/actors/detail", address=(address := f"{watch.host.name}/changes"))
    watch.post("/actors/restart", address=address)
    for line in ("ready", "doctor", "logs", "audit", "guard", "actors"):
        watch.cli(line)
    for verb in ("show", "restart"):
        watch.cli("actors", verb, address)


def archiving(watch: Stopwatch) -> None:
    folder = watch.new_folder()
    watch.get("/wheel")
    watch.post("/backups", host=watch.host.name)
    watch.cli("backup", folder / "backup.tar.gz")
    watch.cli("restore", folder / "backup.tar.gz", environment={"OUTRIDER_HOME": str(folder / "home")})
    watch.cli("incident -o", folder / "incident")


def logging_in(watch: Stopwatch) -> None:
    watch.post("/logins/link")
    watch.post("/logins/pairing")
    watch.cli("url")
    first, second, third = (watch.post("/logins", name="script") for _ in range(3))
    watch.get("/logins")
    watch.delete(f"/logins/{first['login']['id']}")
    watch.request("POST", "/logout", {}, headers={"authorization": f"Bearer {second['secret']}"})
    for line in ("token create", "token", "token ls", f"token revoke {third['login']['id']}"):
        watch.cli(line)
    with PushService() as service:
        watch.put("/push", **service.subscription)
        watch.get("/push")
        watch.post("/push/test")
        watch.delete("/push")


def enrolling(watch: Stopwatch) -> None:
    names = watch.new_name(), watch.new_name()
    for name, code in zip(names, (watch.post("/invitations")["code"], watch.cli_json("invite")["code"]), strict=True):
        watch.cli(f"join {code} --name {name} --no-serve", environment={"OUTRIDER_HOME": str(watch.new_folder())})
    watch.get("/hosts")
    watch.patch(f"/hosts/{names[0]}", add_labels=["gpu"])
    watch.delete(f"/hosts/{names[0]}")
    for line in ("hosts", "hosts ls", "hosts label {} gpu", "hosts drain {}", "hosts revoke {}"):
        watch.cli(line.format(names[1]))
    watch.cli("completion bash")
    watch.cli("service install --print --manager systemd")
    watch.put("/keeper", on=False)
    watch.get("/keeper")
    for line in ("keeper on", "keeper", "keeper status", "keeper off"):
        watch.cli(line)


def spending(watch: Stopwatch) -> None:
    session = watch.answered()
    watch.put("/accounts/claude/first", key="dummy-key")
    watch.cli("account add claude second", input="dummy-key")
    watch.put("/pools/claude/pool", accounts=["first", "second"])
    watch.cli("account pool claude pool second first")
    watch.put(f"/sessions/{session}/account", account="first")
    watch.cli(f"account use {session} default")
    watch.get("/accounts")
    watch.cli("account")
    watch.cli("account ls")
    watch.delete("/accounts/claude/pool")
    watch.cli("account remove claude second")
    watch.post(f"/accounts/claude/{watch.new_name()}/login")
    watch.cli(f"account login claude {watch.new_name()} --detach")

    watch.put("/budgets", scope="day", zone="UTC", tokens=10**12)
    watch.cli(f"budget set session {session} --tokens 1000000")
    watch.get("/budgets")
    for line in ("budget", "budget ls", f"budget remove session {session}"):
        watch.cli(line)
    watch.delete("/budgets", scope="day")


def _plugin(watch: Stopwatch) -> Path:
    contributes = {
        "panes": [{"id": "pane", "title": "Pane", "page": "pane.html"}],
        "settings": [{"id": "colour", "title": "Colour", "default": ""}],
        "operations": [{"id": "work", "title": "Work"}],
        "routes": [{"method": method, "path": "/work"} for method in METHODS],
    }
    files = {"pane.html": "<p>", "server": SERVER}
    fields = {"server": ["./server"], "runs_on": "hosts", "capabilities": ["storage"], "contributes": contributes}
    return Path(write_plugin(watch.new_folder(), "acme.sweep", files, **fields))


def plugging_in(watch: Stopwatch) -> None:
    folder, path = _plugin(watch), "/plugins/acme.sweep"
    watch.cli("plugin pack", folder, "-o", packed := folder.with_name("plugin.zip"))
    watch.request("POST", "/plugin-offers/upload", {"source": packed.name}, content=packed.read_bytes())
    digest = watch.post("/plugin-offers", source=str(folder))["digest"]
    watch.post("/plugins", source=str(folder), digest=digest, hosts=[watch.host.name])
    watch.post(f"{path}/update")
    watch.patch(path, enabled=True)
    watch.patch(f"{path}/settings", values={"colour": "red"})
    watch.get(f"/plugin-files/acme.sweep/{watch.get(f'{path}/files')['key']}/pane.html")
    watch.post(f"{path}/calls/storage.keys")
    for method in METHODS:
        watch.request(method, f"{path}/routes/work", {})
    watch.post(f"{path}/operations/work")
    for part in ("/plugins", f"{path}/server", f"{path}/logs"):
        watch.get(part)
    [helper] = watch.host.home.glob("guard/helpers/*")
    watch.post(f"/helpers/{helper.name}/unpark")
    watch.post(f"{path}/server/restart")
    watch.delete(path)

    watch.cli("plugin install", folder, "--yes")
    for line in ("", "ls", "addons", "schema", f"check {folder} --no-run", f"new acme.{watch.new_name()}"):
        watch.cli(f"plugin {line}")
    for line in ("show {}", "hosts {}", "settings {}", "run {} work", "logs {}", "restart {}", "update {} --yes"):
        watch.cli(f"plugin {line.format('acme.sweep')}")
    for verb in ("disable", "enable", "remove"):
        watch.cli("plugin", verb, "acme.sweep")


RECIPES = (listing, monitoring, logging_in, enrolling, spending, plugging_in)
