"""Workflows of stand-ins, and ways to follow them."""

from tests.support.runs import held_by, reports
from tests.support.waiting import until


def diamond(gate, **changes):
    """Its two middle tasks go on once the file ``gate`` exists."""
    needs = {"top": [], "left": ["top"], "right": ["top"], "join": ["left", "right"]}
    return [
        {
            "key": key,
            "needs": some,
            "prompt": reports(held_by(gate) if some == ["top"] else "pass", summary=f"from {key}"),
        }
        | changes.get(key, {})
        for key, some in needs.items()
    ]


def start(host, tasks, /, **defaults):
    return host.post("/workflows", cwd=str(host.project), plan={"harness": "claude", "tasks": tasks, **defaults})["id"]


def tasks_of(host, workflow):
    return {task["key"]: task for task in host.get(f"/workflows/{workflow}")["tasks"]}


def until_states(host, workflow, **states):
    def reached():
        tasks = tasks_of(host, workflow)
        return all(tasks[key]["state"] == state for key, state in states.items())

    until(reached, lambda: tasks_of(host, workflow))


def ended(host, workflow):
    until(lambda: host.get(f"/workflows/{workflow}")["workflow"]["ended"], lambda: tasks_of(host, workflow))
    return host.get(f"/workflows/{workflow}")["workflow"]
