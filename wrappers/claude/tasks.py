"""What Claude Code says of its tasks. A command becomes one about three seconds in, unless it starts as one."""

from collections.abc import Callable

from msgspec.structs import replace

from wrappers.timeline import subagents
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Notice, Outcome
from wrappers.timeline.tasks import Task, TaskKind
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

KINDS: dict[str, TaskKind] = {"local_bash": "command", "local_agent": "agent"}
ENDED: dict[str, Outcome] = {
    "completed": "completed",
    "failed": "failed",
    "killed": "interrupted",
    "stopped": "interrupted",
}


def _started(timeline: Timeline, record: Json) -> None:
    call = timeline.get(record.get("tool_use_id", ""))
    task = _task(timeline, record, background=record.get("is_backgrounded", True))
    timeline.put_task(replace(task, item=call.id if call else None))
    if call and task.kind == "agent":
        timeline.update(record["tool_use_id"], title=task.title)  # a message that resumes one has none
        subagents.describe(timeline, record["tool_use_id"], task.id, background=task.background)


def _updated(timeline: Timeline, record: Json) -> None:
    if record["patch"].get("status") in ENDED:
        timeline.end_task(record["task_id"])


def _ended(timeline: Timeline, record: Json) -> None:
    timeline.end_task(record["task_id"])
    key, call = subagents.call_of(timeline, record["task_id"])
    if call is None:
        if not (record.get("summary_is_report") or record.get("skip_transcript")):
            timeline.add(Notice("task", "Task {status}: {summary}".format_map(record)))
        return
    outcome = ENDED[record["status"]]
    subagents.end_work(timeline, call.id, outcome)
    if call.agent and call.agent.background:  # else the call's own result follows
        report = "" if outcome == "interrupted" else record.get("summary") or ""
        timeline.update(key, status=subagents.STATUSES[outcome], text=report)
        timeline.add(Notice("task", f"Task {record['status']}: {call.title}", parent=call.parent))
    elif outcome == "interrupted":
        timeline.update(key, status="interrupted")


def _listed(timeline: Timeline, record: Json) -> None:
    """This is all that runs in the background, and nothing else."""
    listed, known = {each["task_id"]: each for each in record["tasks"]}, {t.id: t for t in timeline.facts.tasks}
    for task in known.values():
        if task.background and task.id not in listed:
            timeline.end_task(task.id)
    for id, each in listed.items():
        timeline.put_task(
            replace(known[id], background=True) if id in known else _task(timeline, each, background=True)
        )


def _task(timeline: Timeline, record: Json, *, background: bool) -> Task:
    kind = KINDS.get(record.get("task_type", ""), "other")
    return Task(record["task_id"], kind, one_line(record.get("description", "")), background, timeline.now)


TASK_RECORDS: dict[str, Callable[[Timeline, Json], None]] = {
    "task_started": _started,
    "task_updated": _updated,
    "task_notification": _ended,
    "background_tasks_changed": _listed,
}
