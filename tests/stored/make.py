"""Works on a hub and a member with the real agents, cuts their power, and keeps their folders in homes/VERSION.

python -m tests.stored.make [THE_OUTRIDER_OF_ANOTHER_VERSION]
"""

import base64
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.model.script import PIXEL
from tests.model.server import ScriptedModel
from tests.stored.packing import HOMES, Places, answer, pack, write_json
from tests.support.agents import agent_environment
from tests.support.host import OUTRIDER, Host
from tests.support.isolation import isolate_network
from tests.support.repository import git, make_repository
from tests.support.runs import DONE, ended, start, step
from tests.support.waiting import until

AGENTS = ("claude", "codex", "opencode", "gemini")
CONFIG = """\
max_sessions = 77

[harnesses.mine]
name = "My agent"
command = ["my-agent", "--acp"]
"""
PRICES = """\
"gpt-5.5" = { input = 7, cache_read = 0.7, output = 70 }
"gemini-2.5-pro" = { input = 3, cache_read = 0.3, output = 30 }
"""
PLUGIN = {
    "id": "acme.kept",
    "version": "1.0.0",
    "engines": {"outrider": ">=0.2"},
    "name": "Kept",
    "contributes": {
        "settings": [
            {"id": "greeting", "title": "Greeting", "default": "Hello"},
            {"id": "word", "title": "Word", "default": "", "secret": True},
        ]
    },
}
LEFT_OUT = ("ballast", "catalogue.db*", "search/*", "*.db-*", "*.sample", "changes/*/index", "host.log", "tools.port")
"""Caches, which would only make the folder large, and what belongs to one process."""


def first_steps(hub, box):
    """What every version stores. Return the paths at which the API shows it."""
    make_repository(hub.project)
    git(hub.project, "config", "user.name", "Test")  # or the reflog names this machine
    git(hub.project, "config", "user.email", "test@example.org")
    (picture := hub.project.parent / "dot.png").write_bytes(base64.b64decode(PIXEL))
    for harness in AGENTS:
        hub.run(harness, f"[[think Hm]][[say 你好]][[run echo {harness} > {harness}.txt]][[say Done]]", id=harness)
        settle(hub, harness)
    hub.send("claude", "[[ask Colour?]]")
    hub.wait("claude")
    hub.cli("answer", "claude", "Blue")
    settle(hub, "claude")
    hub.send("claude", "[[say A dot]]", id="picture", images=[{"media_type": "image/png", "data": PIXEL}])
    settle(hub, "claude")
    hub.send("claude", f"[[tool Read {json.dumps({'file_path': str(picture)})}]][[say Read]]")
    settle(hub, "claude")
    hub.cli("send", "codex", "[[say A file]]", "--file", hub.project / "src/app.txt")
    settle(hub, "codex")
    hub.run("demo", "[[todo Plan]][[say In a tree]]", id="tree", worktree=True)
    hub.run("demo", "[[say Far away]]", id="far", host="box", cwd=str(box.project))
    hub.run("shell", "echo kept; exit", id="terminal", mode="terminal")
    for session in ("tree", "far", "terminal"):
        settle(hub, session)
    for command in (
        ["rename", "claude", 'It\'s "named"'],
        ["star", "claude"],
        ["archive", "gemini"],
        ["draft", "codex", "Unsent"],
        ["draft", "@new", "Not begun"],
        ["hosts", "label", "box", "gpu"],
    ):
        hub.cli(*command)
    [attachment] = hub.items("codex", "user")[-1]["attachments"]
    return [
        *("/hosts", "/logins", "/push", "/drafts/codex", "/drafts/@new", "/sessions/tree/worktree"),
        *("/sessions/claude/prompts/picture/images/0", f"/sessions/codex/attachments/{attachment['id']}"),
    ]


def steps_since_0_2(hub):
    hub.send("codex", "[[say Rewound]]")
    settle(hub, "codex")
    hub.cli("rewind", "codex", "--turn", 3)
    hub.cli("fork", "claude", "--turn", 2)
    hub.run("demo", step("task", title="Shared") + step("publish", path="src/app.txt"), id="tools")
    settle(hub, "tools")
    reporting = step("report", **DONE)
    ended(hub, run := start(hub, reporting, harness="demo"))
    (plan := hub.project.parent / "plan.toml").write_text(
        f"harness = 'demo'\n[[tasks]]\nkey = 'one'\nprompt = '{reporting}'\n"
        f"[[tasks]]\nkey = 'two'\nneeds = ['one']\nprompt = '{reporting}'\n"
    )
    workflow = hub.cli_json("runs", "start", plan)["workflow"]["id"]
    (plugin := hub.project.parent / "acme.kept").mkdir()
    (plugin / "outrider-plugin.json").write_text(json.dumps(PLUGIN))
    (hub.home / "prices.toml").write_text(PRICES)
    for command in (
        ["job", "add", "--name", "once", "echo kept"],
        ["job", "logs", "once", "--follow"],
        ["job", "add", "--name", "nightly", "--cron", "0 3 * * *", "--harness", "demo", "--prompt", "Tidy"],
        ["job", "pause", "nightly"],
        ["account", "add", "claude", "metered"],
        ["account", "pool", "claude", "team", "default", "metered"],
        ["plugin", "install", plugin, "--yes"],
        ["plugin", "settings", "acme.kept", "greeting", "Ahoy"],
        ["plugin", "settings", "acme.kept", "word", "-"],
        ["guard", "limits", "claude", "memory_mb=8000"],
        ["link", "claude", "codex"],
        ["keeper", "on"],
        ["budget", "set", "project", "--tokens", "5m"],
        ["budget", "set", "session", "opencode", "--tokens", 1],
        ["close", "opencode"],
        ["send", "opencode", "Held by its budget"],
    ):
        hub.cli(*command, input="not-a-real-key")
    hub.get("/usage", wait=True)
    [image] = [image for call in hub.items("claude", "tool") for image in call["images"]]
    [published] = hub.items("tools", "message")
    return [
        *("/jobs", "/jobs/once/log", "/accounts", "/plugins", "/links", "/keeper", "/budgets"),
        *("/usage/rows", f"/runs/{run}", f"/workflows/{workflow}", "/audit?session=gemini"),
        *("/sessions/claude/guard", "/sessions/claude/changes?turn=1", "/sessions/codex/rewind"),
        *("/sessions/opencode/queue", "/sessions/tools/board", f"/sessions/claude/images/{image}"),
        f"/sessions/tools/published/{published['published']['id']}/app.txt",
    ]


def settle(hub, session):
    while hub.wait(session) == "requires_action":
        hub.cli("approve", session)


def leave_in_a_turn(hub):
    hub.run("demo", "[[say Before the cut]][[run make]]", id="cut")
    assert hub.wait("cut") == "requires_action"
    hub.send("cut", "[[say Queued]]")


def make(root, program, model):
    hub, box = (
        Host(root / name, agent_environment(root / f"{name}-user", model.port), name, program)
        for name in ("hub", "box")
    )
    version = hub.cli("--version").stdout.split()[-1]
    (hub.home / "config.toml").write_text(CONFIG)
    with hub.open_bus(), hub.enrol(box):
        hub.until_host("box")
        paths = first_steps(hub, box) + ([] if version == "0.1.0" else steps_since_0_2(hub))
        for session in hub.get("/sessions"):
            if session["pid"]:
                hub.cli("close", session["id"])
            paths += [f"/sessions/{session['id']}", f"/sessions/{session['id']}/items"]
        until(lambda: not any(hub.home.glob("runs/*")), lambda: hub.get("/sessions"))
        leave_in_a_turn(hub)
        answers = {"token": hub.token, **{path: answer(hub, path) for path in paths}}
    shutil.rmtree(target := HOMES / version, ignore_errors=True)
    target.mkdir(parents=True)
    kept = [*hub.home.rglob("*"), *hub.project.rglob("*"), *box.home.rglob("*"), box.project]
    places = Places(root, program)
    pack(root, sorted(path for path in kept if not any(map(path.match, LEFT_OUT))), places, target)
    write_json(target / "answers.json", answers, places)


if __name__ == "__main__":
    assert isolate_network(), "The real agents are run only where they can reach nothing."
    with TemporaryDirectory() as scratch, ScriptedModel() as model:
        make(Path(scratch).resolve(), (*sys.argv, OUTRIDER)[1], model)
