"""The task list that a session shares with its children. It is part of the parent's record."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from bus.messages import Ask, Refusal

MAX_TASKS = 100
TaskStatus = Literal["pending", "in_progress", "completed", "dropped"]
Title = Annotated[str, Meta(min_length=1, max_length=200)]
Note = Annotated[str, Meta(max_length=500)]


class SharedTask(Struct, frozen=True):
    """``owner`` is the session that last began or completed it."""

    id: int
    title: str
    status: TaskStatus = "pending"
    note: str = ""
    owner: str | None = None


class Board(Struct):
    tasks: list[SharedTask] = []
    changes: list[str] = []  # the keys of the last ones


class BoardCount(Struct, frozen=True):
    completed: int
    total: int


class TaskChange(Struct, frozen=True, forbid_unknown_fields=True):
    """Without an ``id`` it adds a task, and with nothing at all it changes nothing."""

    id: int | None = None
    title: Title | None = None
    status: TaskStatus | None = None
    note: Note | None = None


class UseBoard(Ask[list[SharedTask]], frozen=True):
    """``by`` is the parent, or one of its children. A change is made once for its ``key``."""

    by: str
    change: TaskChange = TaskChange()
    key: Annotated[str, Meta(max_length=32)] = ""


def count(board: Board) -> BoardCount | None:
    statuses = [task.status for task in board.tasks if task.status != "dropped"]
    return BoardCount(statuses.count("completed"), len(statuses)) if board.tasks else None


def apply(board: Board, parent: str, message: UseBoard) -> bool:
    """Return whether the board has changed."""
    change, by = message.change, message.by
    if change == TaskChange() or message.key in board.changes:
        return False
    place = _new_place(board, change) if change.id is None else _place_of(board, change.id)
    task = board.tasks[place]
    if task.status == "in_progress" and by not in (task.owner, parent):
        raise Refusal("conflict", f"Another session is working on task {task.id}. Take one that is pending.")
    board.tasks[place] = replace(
        task,
        title=change.title or task.title,
        status=change.status or task.status,
        note=task.note if change.note is None else change.note,
        owner=task.owner if change.status in (None, "dropped") else None if change.status == "pending" else by,
    )
    board.changes = [*board.changes[-31:], message.key]
    return True


def _new_place(board: Board, change: TaskChange) -> int:
    if not change.title:
        raise Refusal("bad_request", "Give a `title` to add a task, or the `id` of one to change.")
    task = SharedTask(board.tasks[-1].id + 1 if board.tasks else 1, change.title)
    if len(board.tasks) >= MAX_TASKS:
        ended = next((each for each in board.tasks if each.status in ("completed", "dropped")), None)
        if ended is None:
            raise Refusal("too_large", f"The list has {MAX_TASKS} open tasks. Complete or drop one first.")
        board.tasks.remove(ended)
    board.tasks.append(task)
    return -1


def _place_of(board: Board, task_id: int) -> int:
    for place, task in enumerate(board.tasks):
        if task.id == task_id:
            return place
    raise Refusal("not_found", f"There is no task {task_id}. With no arguments, this tool lists them.")
