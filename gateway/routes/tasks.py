"""Routes for an agent's running tasks. ``{task}`` is the id of one."""

import asyncio

from actors.session.messages import Describe
from actors.session.summary import Session
from actors.session.tasks import ChangeTask
from bus.messages import Refusal
from gateway.routes.settings import PAUSES
from gateway.routing import route
from gateway.services import Services
from wrappers.timeline.tasks import Task


@route("GET", "/sessions/{session}/tasks")
async def list_tasks(services: Services, session: Session) -> list[Task]:
    """List the agent's running tasks. They are also in the session's `agent.tasks`."""
    return list((await services.ask_session(session, Describe())).agent.tasks)


@route("POST", "/sessions/{session}/tasks/{task}/background")
async def background_task(services: Services, session: Session, task: str) -> Session:
    """Let the turn go on without waiting for a task."""
    return await _change(services, session, ChangeTask(task, "background"))


@route("POST", "/sessions/{session}/tasks/{task}/stop")
async def stop_task(services: Services, session: Session, task: str) -> Session:
    """End one task. The turn and the other tasks go on."""
    return await _change(services, session, ChangeTask(task, "stop"))


async def _change(services: Services, session: Session, change: ChangeTask) -> Session:
    session = await services.update_session(session.host, session.id, change)
    for pause in PAUSES:
        task = next((task for task in session.agent.tasks if task.id == change.task), None)
        if task is None or (change.verb == "background" and task.background):
            return session
        await asyncio.sleep(pause)
        session = await services.update_session(session.host, session.id, Describe())
    raise Refusal("agent_refused", f"The agent was asked to {change.verb} the task, and has not done so.")
