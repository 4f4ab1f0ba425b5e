"""What differs for a session that has a worktree."""

import msgspec
from msgspec.structs import replace

from actors.journal.messages import LoadSession
from actors.machine import Machine
from actors.session.chronicle import Chronicle, from_journal
from actors.session.conversation import Conversation
from actors.session.guarding import conclude_runaway
from actors.session.record import Record, Run
from actors.worktrees.setup import Preparation, plan_preparation
from actors.worktrees.shapes import Worktree
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.timeline.items import Failure, Notice, User


def worktree_of(record: Record) -> Worktree:
    if record.worktree is None:
        raise Refusal("no_worktree", "This session has no worktree.")
    return record.worktree


def project_behind(actor: Actor, machine: Machine, folder: str) -> str | None:
    """A fork, a handoff or a child may start in another session's worktree, and spends for that one's project."""
    owner = machine.trees.owner_of(folder)
    stored = from_journal(actor, LoadSession(owner)) if owner else None
    return msgspec.json.decode(stored.record, type=Record).project if stored else None


def begin_preparation(conversation: Conversation, machine: Machine) -> Preparation | None:
    """Return what the next run must do before its agent starts."""
    tree, timeline = conversation.record.worktree, conversation.timeline
    preparation = plan_preparation(tree, machine.projects, timeline.state.last_id) if tree else None
    if preparation and preparation.project.setup:
        timeline.add(Notice("setup", f"Setting up the worktree: {preparation.project.setup}"))
    return preparation


def end_unprepared(chronicle: Chronicle, run: Run, stderr: str) -> None:
    """Close a run whose agent never started, and so got none of its prompts."""
    assert run.preparation
    conversation, timeline = chronicle.conversation, chronicle.conversation.timeline
    for item_id in range(run.preparation.last_item + 1, timeline.state.last_id + 1):
        if isinstance(item := chronicle.item(item_id), User):
            timeline.revise(replace(item, delivery="not_sent"))
    conversation.hand_back_queue()
    hint = "Send the prompt again to run the set-up again."
    if run.ending == "runaway":
        conclude_runaway(conversation, run.runaway)
    elif run.ending:
        timeline.add(Notice("setup_stopped", "The worktree's set-up was stopped.", hint, "warning"))
        timeline.end_turn("interrupted", final=True)
    else:
        failure = Failure("setup_failed", f"The worktree could not be set up. {stderr}".strip(), hint)
        timeline.end_turn("failed", failure=failure, final=True)
    timeline.learn(ready=False, busy=False)
    conversation.record.run = None
