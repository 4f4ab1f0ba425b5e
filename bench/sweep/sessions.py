"""Recipes for what is done to one session."""

import base64
import json
import time
from typing import Any

from bench.sweep.stopwatch import Call, Stopwatch
from tests.support.waiting import until

PICTURE = {"media_type": "image/png", "data": base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(20_000)).decode()}
CALL = "emit(type='assistant', message=message({'type': 'tool_use', 'id': 't', 'name': 'Agent', 'input': {}}))"
LISTEN = """say('begun')
for record in map(json.loads, sys.stdin.buffer):
    if record['type'] == 'user' and record['message']['content'] == 'fail': sys.exit(3)
    if record['type'] != 'control_request': continue
    rules = {'state': {'rules': [], 'workspaceDirectories': []}}
    emit(type='control_response', response=dict(subtype='success', request_id=record['request_id'], response=rules))
    verb = record['request']['subtype']
    tasks = [{'task_id': 'k'}] if verb == 'background_tasks' else []
    if 'task' in verb: emit(type='system', subtype='background_tasks_changed', tasks=tasks)
    if verb == 'interrupt': break"""
"""A turn that agrees to everything. It ends at a Stop, and fails at the steer "fail"."""


def _busy(watch: Stopwatch, first: str = "") -> str:
    session = watch.start(f"python {first}\n{LISTEN}")
    watch.hub.until_said(session, "begun")
    return session


def life(watch: Stopwatch) -> None:
    hub, where = watch.hub, {"harness": "claude", "cwd": str(watch.host.project)}
    watch.post("/placements", **where)
    session = watch.post("/sessions", **where, host=watch.host.name, prompt={"text": "hello"})["id"]
    path = f"/sessions/{session}"
    turns: dict[str, dict[str, Any]] = {
        "prompts": {"text": "records 200 0 200"},
        "notifications": {"text": "News"},
        "compact": {},
        "restart": {},
        "close": {},
        "resume": {"mode": "chat"},
    }
    for verb, body in turns.items():
        hub.wait(session)
        watch.post(f"{path}/{verb}", **body)
    for line in ("send {} hello", "notify {} News", "compact {} --detach"):
        hub.wait(session)
        watch.cli(line.format(session))
    for verb in ("restart", "close", "resume", "wait"):
        hub.wait(session)
        watch.cli(verb, session)
    for part in ("", "/items", "/wait", "/clock", "/commands", "/settings", "/board", "/budgets", "/export"):
        watch.get(path + part)
    for verb in ("log", "export", "commands", "settings", "star", "archive"):
        watch.cli(verb, session)
    watch.cli("rename", session, title := watch.new_name())
    assert watch.get("/find", session=title)["id"] == session
    watch.patch(path, starred=False)
    watch.patch(f"{path}/settings", id="mode", value="plan")
    watch.get("/evidence/transcript", session=session)
    with hub.socket() as socket, watch.timing(Call("WS /ws", " watch")):
        socket.send(json.dumps({"type": "watch", "session": session}))
        assert json.loads(socket.recv())["type"] == "snapshot"
    watch.cli("run claude hello --detach")
    watch.cli("run claude hello")


def composing(watch: Stopwatch) -> None:
    result = {"type": "image", "source": {"type": "base64", **PICTURE}}
    content = [{"type": "tool_result", "tool_use_id": "t", "content": [result]}]
    session = watch.answered(f"python {CALL}; emit(type='user', message={{'content': {content}}})")
    path, [call] = f"/sessions/{session}", watch.hub.items(session, "tool")
    watch.get(f"{path}/images/{call['images'][0]}")
    watch.get(f"{path}/subagents/{call['id']}/items")
    attachment = watch.request("POST", "/attachments", {"name": "notes.txt"}, content=bytes(20_000))["id"]
    watch.get(f"/attachments/{attachment}")
    watch.get(f"{path}/attachments/{attachment}")
    watch.hub.send(session, "look", id="picture", images=[PICTURE])
    watch.get(f"{path}/prompts/picture/images/0")
    watch.patch(f"/drafts/{session}", id="edit", base={}, content={"text": "Unsent"})
    watch.get(f"/drafts/{session}")
    watch.cli("draft", session)
    watch.get("/prompt-history", session=session)


def queueing(watch: Stopwatch) -> None:
    hub, session = watch.hub, _busy(watch)
    queue = f"/sessions/{session}/queue"

    def enqueue(entries: str) -> None:
        for entry in entries:
            hub.send(session, "hello", id=entry)

    enqueue("abcdef")
    watch.get(queue)
    watch.get(f"{queue}/a")
    watch.patch(f"{queue}/a", text="edited")
    watch.post(f"{queue}/a/move", after="b")
    watch.delete(f"{queue}/a")
    watch.post(f"{queue}/b/steer")
    for verb in ("ls", "edit c edited", "move d --first", "remove c", "steer d"):
        watch.cli(f"queue {session} {verb}")
    watch.post(f"{queue}/steer")

    session = _busy(watch)
    queue = f"/sessions/{session}/queue"
    enqueue("abc")
    hub.send(session, "fail", steer=True)
    until(lambda: hub.summary(session)["state"] == "failed")
    watch.post(f"{queue}/a/run")
    hub.wait(session)
    watch.cli(f"queue {session} run b")
    hub.wait(session)
    watch.post(f"{queue}/run")


def stopping(watch: Stopwatch) -> None:
    task = "emit(type='system', subtype='task_started', task_id='k', tool_use_id='t', is_backgrounded=False)"
    hub, first, second = watch.hub, *(_busy(watch, f"{CALL}; {task}") for _ in range(2))
    for part in ("tasks", "rules"):
        watch.get(f"/sessions/{first}/{part}")
    watch.cli("rules", second)
    watch.cli(f"tasks {second} ls")
    for verb in ("background", "stop"):
        watch.post(f"/sessions/{first}/tasks/k/{verb}")
        watch.cli(f"tasks {second} {verb} k")
    for session in (first, second):
        hub.send(session, "hello")
    watch.post(f"/sessions/{first}/stop")
    watch.cli("stop", second)
    unsent = {session: hub.items(session, "user")[-1]["id"] for session in (first, second)}
    watch.post(f"/sessions/{first}/items/{unsent[first]}/resend")
    watch.cli("resend", second, unsent[second])


def answering(watch: Stopwatch) -> None:
    question = {"questions": [{"question": "Which?", "header": "Which", "options": [{"label": "This"}]}]}

    def asking(tool: str, given: object) -> str:
        request = {"subtype": "can_use_tool", "tool_name": tool, "input": given, "tool_use_id": "t"}
        watch.hub.send(session, f"python emit(type='control_request', request_id='r', request={request}); input()")
        until(lambda: watch.hub.summary(session)["requests"])
        return session

    session = watch.answered()
    watch.post(f"/sessions/{asking('Bash', {})}/answer", decision="once")
    watch.cli("approve", asking("Bash", {}))
    watch.cli("deny", asking("Bash", {}))
    watch.cli("answer", asking("AskUserQuestion", question), "This")


def waiting_for_quota(watch: Stopwatch) -> None:
    """The turn fails on an account of its own, so that no other session is held."""
    limit = {"status": "rejected", "rateLimitType": "five_hour", "resetsAt": int(time.time()) + 3_600}
    spent = f"""python emit(type='rate_limit_event', rate_limit_info={limit})
emit(type='assistant', error='rate_limit', is_api_error_message=True, message=message())
emit(type='result', subtype='success', is_error=True, result='Limit reached', api_error_status=429)
os.execv(sys.argv[0], sys.argv)"""

    def waiting() -> str:
        account = watch.new_name()
        watch.put(f"/accounts/claude/{account}", key="dummy-key")
        session = watch.start(spent, account=account)
        until(lambda: watch.hub.summary(session)["quota_wait"], lambda: watch.hub.items(session))
        return session

    for verb in ("try", "cancel"):
        watch.post(f"/sessions/{waiting()}/quota-wait/{verb}")
        watch.cli("quota", verb, waiting())
    watch.get("/quota")
    watch.cli("quota ls")


def relating(watch: Stopwatch) -> None:
    session, peer = watch.answered(), watch.answered()
    watch.put(f"/sessions/{session}/links/{peer}")
    watch.get("/links")
    watch.cli("links")
    watch.delete(f"/sessions/{session}/links/{peer}")
    watch.cli("link", session, peer)
    watch.cli("unlink", session, peer)
    watch.post(f"/sessions/{session}/fork")
    watch.cli("fork", session)
    watch.post(f"/sessions/{session}/handoff", harness="claude")
    watch.cli(f"handoff {session} claude --detach")


def guarding(watch: Stopwatch) -> None:
    session = watch.answered()
    watch.put(f"/sessions/{session}/guard", memory_mb=1_000)
    watch.get(f"/sessions/{session}/guard")
    watch.get(f"/sessions/{session}/guard/history")
    watch.cli("guard limits", session)
    watch.post(f"/sessions/{session}/unpark")
    watch.cli("guard unpark", session, on_host=False)


RECIPES = (life, composing, queueing, stopping, answering, waiting_for_quota, relating, guarding)
