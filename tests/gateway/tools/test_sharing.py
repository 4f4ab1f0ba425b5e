import json

import pytest

from actors.session.board import MAX_TASKS, Board, TaskChange, UseBoard, apply
from bus.messages import Refusal
from tests.support.runs import UNASKED, ended, reports, start
from tests.support.waiting import until


def call(host, session, tool, /, **arguments):
    reply = host.api.post(f"/sessions/{session}/tools", json={"tool": tool, "arguments": arguments}).json()
    return reply.get("result", reply.get("reason"))


def test_tasks_and_published_files_cross_hosts_and_outlast_a_restart(fleet):
    hub, laptop, server = fleet.hub, fleet.add("laptop"), fleet.add("server", '[runs]\ntrusted_hosts = ["laptop"]')
    parent = hub.run("claude", "hello", host="laptop", cwd=str(laptop.project), settings=UNASKED)
    stranger = server.run("claude", "hello")
    hub.wait(parent)
    call(laptop, parent, "task", title="Count")
    completes = reports("outrider('task', {'id': 1, 'status': 'completed', 'note': 'Three'})")
    child = ended(hub, start(hub, completes, parent, host="server", cwd=str(server.project)))["session"]
    until(lambda: server.summary(child)["state"] == "stopped")
    assert call(server, stranger, "task") == call(server, child, "task", own=True) == []
    assert [each["session"] for each in call(laptop, parent, "status")["reaches"]] == [child]
    assert call(server, child, "status", session=parent) == call(server, child, "status", session="nothing")
    assert "on its own host" in call(hub, parent, "status")

    (laptop.project / "报告 1.html").write_text("<p>first")
    (laptop.project / "link").symlink_to(laptop.home / "journal.db")
    assert "now in the chat" in call(laptop, parent, "publish", path="报告 1.html", text="Look")
    assert "follows a link out of" in call(laptop, parent, "publish", path="link")
    assert "is a folder" in call(laptop, parent, "publish", path=".")
    (laptop.project / "报告 1.html").write_text("<p>second")

    hub.restart(), laptop.restart()
    until(lambda: hub.api.get(f"/sessions/{parent}/board").is_success)
    done = {"id": 1, "title": "Count", "status": "completed", "note": "Three", "owner": child}
    assert hub.get(f"/sessions/{parent}/board") == [done]
    [card] = hub.items(parent, "message")
    path = f"/sessions/{parent}/published/{card['published']['id']}"
    assert hub.api.get(f"{path}/报告 1.html").text == "<p>first"
    assert hub.api.get(f"{path}/报告 1.html", headers={"authorization": ""}).status_code == 401
    assert hub.api.get(f"/sessions/{parent}/published/%2E%2E/journal.db").status_code == 403

    pages = laptop.cli("tool", "docs", "--session", parent).stdout
    assert "tools: Tools for agents" in pages and "harnesses/codex: Codex" in pages
    part = json.loads(laptop.cli("tool", "docs", "page=tools", "offset=2", "--session", parent, "--json").stdout)
    assert part.startswith("Tools for agents") and "no such page" in call(laptop, parent, "docs", page="../README")


def test_a_task_is_claimed_by_one_child_and_the_list_is_bounded():
    board = Board()

    def change(by, key, **fields):
        return apply(board, "parent", UseBoard(by, TaskChange(**fields), key))

    assert change("a", "first", title="One", status="in_progress") and not change("a", "first", title="One")
    with pytest.raises(Refusal, match="Another session"):
        change("b", "second", id=1, status="in_progress")
    change("parent", "third", id=1, status="dropped")
    for number in range(MAX_TASKS):
        change("b", str(number), title="More")
    assert [task.id for task in board.tasks] == list(range(2, MAX_TASKS + 2))
    with pytest.raises(Refusal, match="open tasks"):
        change("b", "last", title="Too many")
