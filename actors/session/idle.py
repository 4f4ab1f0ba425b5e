"""Ends an agent that has long had nothing to do. Its session stays ``idle``, and the next prompt resumes it."""

from collections.abc import Callable

from actors.clock import now
from actors.session.agent import Agent
from actors.session.chronicle import Chronicle
from bus.actor import Actor


class IdleTimer:
    """``fall_asleep`` is called once the time is up. It must read what the agent wrote, and then ask ``is_due``."""

    def __init__(self, actor: Actor, chronicle: Chronicle, minutes: float, fall_asleep: Callable[[], None]) -> None:
        self._actor, self._chronicle, self._fall_asleep = actor, chronicle, fall_asleep
        self._record, self._timeline = chronicle.conversation.record, chronicle.conversation.timeline
        self._limit = round(minutes * 60_000)
        self._is_set = False

    def note_own_processes(self) -> None:
        """What runs before the agent has had a prompt, such as its MCP servers, comes back with a new one."""
        agent = self._chronicle.agent
        if agent and agent.run.own_processes is None and self._timeline.facts.ready and self._record.mode == "chat":
            agent.run.own_processes = agent.process.members()

    def advance(self) -> None:
        """Note whether the agent rests, and have the timer set if it does."""
        if (agent := self._chronicle.agent) is None:
            return
        if not (self._limit and self._rests(agent) and self._can_resume(agent)):
            agent.run.resting_since = None
            return
        agent.run.resting_since = agent.run.resting_since or now()
        if not self._is_set:
            self._is_set = True
            self._actor.later(self._time_left(agent) / 1000, self._ring)

    def is_due(self) -> bool:
        """A process that was left running starts the time anew, since nothing tells of its end."""
        self.advance()
        agent = self._chronicle.agent
        if agent is None or agent.run.resting_since is None or self._time_left(agent) > 0:
            return False
        if agent.process.spool.behind or not agent.process.members() <= (agent.run.own_processes or set()):
            agent.run.resting_since = now()
            return False
        return True

    def _ring(self) -> None:
        self._fall_asleep()
        self._is_set = False
        self.advance()

    def _time_left(self, agent: Agent) -> int:
        return max(agent.run.resting_since or 0, self._record.updated) + self._limit - now()

    def _rests(self, agent: Agent) -> bool:
        state, facts = self._timeline.state, self._timeline.facts
        return not (
            agent.is_ending
            or self._chronicle.conversation.is_busy()
            or self._record.queue
            or state.open  # requests, and calls that go on in the background
            or state.settings.sent
            or facts.tasks
            or (facts.wakes_at or 0) > self._record.updated
            or agent.wrapper.has_schedule()
            or agent.wrapper.is_stalled
        )

    def _can_resume(self, agent: Agent) -> bool:
        """Whether a new agent would carry on as this one does."""
        state, facts = self._timeline.state, self._timeline.facts
        plans_unasked = facts.mode == "plan" != state.settings.chosen.get("mode")
        return (
            self._record.mode == "chat"
            and facts.capabilities.resume
            and bool(facts.conversation or not state.turns)
            and not plans_unasked
            and not agent.run.knows_secret
        )
