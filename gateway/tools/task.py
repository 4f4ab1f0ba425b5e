"""The tool ``task``."""

import secrets

from actors.relay import relay
from actors.session.board import SharedTask, TaskChange, UseBoard
from actors.session.messages import session_address
from gateway.tools.registry import Call, tool


class TaskArguments(TaskChange, frozen=True, forbid_unknown_fields=True):
    own: bool = False


@tool("task", "a task list shared by a parent and its children")
async def task(call: Call, arguments: TaskArguments) -> list[SharedTask]:
    """Read or change the task list, and get all of it back. The person sees it too.

    With no arguments, read it. With a `title`, add a task. With an `id`, change that task's other fields.
    Setting the status `in_progress` claims a task: until it ends, only you and the parent can change it.
    A child uses its parent's list. With `own` it uses the one that it shares with its own children.
    """
    services, session, link = call.services, call.session, call.session.run
    keeper = (link.owner, link.parent) if link and link.parent and not arguments.own else (session.host, session.id)
    change = TaskChange(arguments.id, arguments.title, arguments.status, arguments.note)
    message = UseBoard(session.id, change, secrets.token_hex(8))
    return await relay(services.node, services.address, session_address(*keeper), message)
