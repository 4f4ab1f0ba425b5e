"""The same assertions for every harness, on its real agent.

Whoever runs them supplies a ``Subject``, then calls ``check.run(trial)`` for each check that applies to it.
Checks can run in any order, and share one session where they can, since an agent is slow to start.
"""

from wrappers.conformance import (
    branching,
    context,
    control,
    queue,
    recovery,
    requests,
    review,
    settings,
    store,
    subagents,
    tasks,
    tools,
    turns,
)
from wrappers.conformance.subject import Conversation, Model, Refused, Subject, View
from wrappers.conformance.trial import Check, Nonconformity, Trial

CHECKS = (
    *turns.checks,
    *requests.checks,
    *context.checks,
    *control.checks,
    *recovery.checks,
    *settings.checks,
    *queue.checks,
    *tasks.checks,
    *subagents.checks,
    *tools.checks,
    *review.checks,
    *branching.checks,
    *store.checks,
)

__all__ = ["CHECKS", "Check", "Conversation", "Model", "Nonconformity", "Refused", "Subject", "Trial", "View"]
