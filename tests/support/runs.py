"""Scripts for stand-ins that delegate and report, and ways to follow their runs."""

import json

from tests.support.waiting import PATIENCE, until

DONE = {"outcome": "completed", "summary": "All done", "claims": [{"text": "It adds up", "sources": ["sum.py:3"]}]}
UNASKED = {"mode": "bypassPermissions"}
"""The settings of a stand-in that may delegate without the person's leave."""


def allow(hub, owner, run):
    """Let the child of a member's run start on another host, and return its session."""
    child = until_attempt(owner, run, waiting="person")["session"]
    until(lambda: hub.api.post(f"/sessions/{child}/answer", json={"decision": "once"}).is_success)
    return child


def step(tool, **arguments):
    """A script among the arguments has its brackets escaped."""
    given = json.dumps(arguments).replace("[[", r"\u005b\u005b").replace("]]", r"\u005d\u005d")
    return f"[[outrider {tool} {given}]]"


def reports(before="pass", **report):
    return f"python {before}\noutrider('report', {DONE | report!r})"


def held_by(gate):
    """Code that says "begun", and goes on once this file exists."""
    return f"say('begun')\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.02)"


def delegates(prompt, **spec):
    """The stand-in shows the call as a real agent would, and outlives its being cut."""
    spec = {"harness": "claude", **({"prompt": prompt} if prompt else {}), **spec}
    return (
        "python emit(type='assistant', message=message({'type': 'tool_use', 'id': 't', 'name': 'x', 'input': {}}))\n"
        f"try: result = outrider('delegate', {spec!r})\n"
        "except Exception: result = 'cut'\n"
        "emit(type='user', message={'content': [{'type': 'tool_result', 'tool_use_id': 't', 'content': result}]})"
    )


def start(host, /, prompt, parent=None, **spec):
    spec = {"harness": "claude", "prompt": prompt, "cwd": None if parent else str(host.project), **spec}
    return host.post("/runs", spec=spec, parent=parent)["id"]


def attempt(host, run):
    return host.get(f"/runs/{run}")["attempts"][-1]


def ended(host, run):
    return host.get(f"/runs/{run}", wait=PATIENCE - 5)["attempts"][-1]


def until_attempt(host, run, **fields):
    until(lambda: fields.items() <= attempt(host, run).items(), lambda: attempt(host, run))
    return attempt(host, run)


def runs_of(host, parent, count=1):
    """The ids, oldest first, once there are that many."""

    def listed():
        return [run["id"] for run in reversed(host.get("/runs", parent=parent)["runs"])]

    until(lambda: len(listed()) == count, lambda: host.items(parent))
    return listed()


def results_given(host, parent):
    """Each result that has reached the parent's agent, with the kind of item that brought it."""
    items = [item for item in host.items(parent) if item["kind"] == "tool" or item.get("by_outrider")]
    lines = [(item["kind"], line) for item in items for line in item["text"].splitlines()]
    return [(kind, json.loads(line)) for kind, line in lines if line.startswith('{"run"')]


def until_delivered(host, run):
    until(lambda: not host.get(f"/runs/{run}")["owed"], lambda: host.get(f"/runs/{run}"))
