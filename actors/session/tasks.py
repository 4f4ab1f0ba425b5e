"""Stops one of an agent's tasks, or lets it go on in the background."""

from typing import Literal

from actors.session.agent import Agent
from actors.session.summary import Session
from bus.messages import Ask, Refusal
from wrappers.timeline.facts import Facts


class ChangeTask(Ask[Session], frozen=True):
    """Answered once the agent has been asked. The session's facts show when it has complied."""

    task: str
    verb: Literal["background", "stop"]


def change_task(facts: Facts, agent: Agent | None, change: ChangeTask) -> None:
    if not facts.capabilities.tasks:
        raise Refusal("unsupported", "This agent reports no background tasks. Stop ends its whole turn.")
    if change.verb == "background" and not facts.capabilities.backgrounding:
        raise Refusal("unsupported", "This agent decides by itself what runs in the background.")
    task = next((task for task in facts.tasks if task.id == change.task), None)
    if task is None or agent is None:
        raise Refusal("not_found", f"No task {change.task} is running. It may have ended.")
    if change.verb == "stop":
        agent.wrapper.stop_task(task)
    elif not task.background:
        agent.wrapper.background_task(task)
