"""Closes all that an agent left open when it ended, however it ended."""

import signal

import psutil

from actors.session.conversation import Conversation
from actors.session.guarding import conclude_runaway
from actors.session.record import Ending, Run
from wrappers.failures import explain
from wrappers.harness import Harness
from wrappers.process.agent import AgentProcess
from wrappers.timeline.items import Notice
from wrappers.timeline.state import End

SIGNALLED = 128
ASKED_TO_END = {
    None,
    *(SIGNALLED + number for number in (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)),
}
WHY_WE_ENDED_IT: dict[Ending, str] = {
    "ignored_stop": "The agent did not react to Stop, so it was ended.",
    "torn_line": "A message to the agent was cut short, so the agent was ended.",
    "unreadable": "This version or configuration of Outrider cannot carry on with the running agent, so it was ended.",
    "disk_full": "The disk was full and the agent's output could not be stored, so it was ended.",
    "over_budget": "The agent went on working by itself while a budget was spent, so it was ended.",
    "restored": "This session was restored from a backup, without its agent.",
}
WHY_IT_SLEEPS: dict[Ending, str] = {
    "idle": "The agent was idle, and was put to sleep to free memory.",
    "moved": "The agent was ended to change its account.",
}


def end_run(conversation: Conversation, process: AgentProcess, stderr: str, watched: Harness | None) -> None:
    """``watched`` is the harness of an agent that ended while the session was attached to it."""
    record, timeline = conversation.record, conversation.timeline
    run = record.run
    assert run
    status, was_ready = process.exit_status(), timeline.facts.ready
    unfinished = timeline.in_turn or not was_ready
    crashed = bool(watched) and not run.ending and status not in ASKED_TO_END and (status != 0 or unfinished)
    lost = not run.ending and not crashed
    report = f"{_describe(status)}\n{stderr}".strip()

    _account_for_prompts(conversation, run, process, may_retry=lost)
    if run.ending == "runaway":
        conclude_runaway(conversation, run.runaway)
    elif record.mode == "terminal":
        timeline.add(
            Notice("terminal_ended", "The terminal was closed." if run.ending else f"The terminal ended. {report}")
        )
    elif watched and crashed:
        timeline.end_turn("failed", failure=explain(watched, "crashed", report), final=True)
    else:
        if text := WHY_WE_ENDED_IT.get(run.ending) if run.ending else f"The agent has ended. {report}":
            timeline.add(Notice("agent_ended", text, "Send a prompt to resume.", "warning"))
        cut_short = timeline.in_turn and run.ending not in ("closed", "ignored_stop")
        timeline.end_turn("interrupted", final=True)
        if cut_short:  # and not by the person, who needs to hear of it
            timeline.state.last_end = End(timeline.state.last_id, failed=True)
    record.asleep = run.ending in WHY_IT_SLEEPS
    if run.ending in WHY_IT_SLEEPS and run.approved_always:
        timeline.add(Notice("asleep", f'{WHY_IT_SLEEPS[run.ending]} It will ask again for what you allowed "always".'))
    if run.ending == "restored":  # the original may have run them since
        conversation.hand_back_queue()
    if run.ending == "closed":
        timeline.state.failure = None
    if record.queue and not was_ready and not (lost and conversation.grant_second_try(record.queue[0].id)):
        conversation.hand_back_queue()  # another start would end the same way
    conversation.pause_after_failure()
    timeline.learn(ready=False, busy=False)
    record.run = None


def _account_for_prompts(conversation: Conversation, run: Run, process: AgentProcess, *, may_retry: bool) -> None:
    timeline = conversation.timeline
    conversation.settle_steers()
    conversation.record.steers.abandon(timeline, conversation.hand_back)
    if (unheeded := timeline.state.unheeded) and unheeded not in (run.held, *run.handed.values()):
        conversation.account_for(unheeded, "delivered", may_retry=False)
    if run.held:
        conversation.account_for(run.held, "waiting", may_retry=False)
    for line, item in sorted(run.handed.items(), reverse=True):
        rebooted = psutil.boot_time() * 1000 > item.time  # receipts are not flushed to disk
        receipt = "claimed" if rebooted or run.ending == "restored" else process.courier.receipt(line)
        conversation.account_for(item, receipt, may_retry=may_retry)


def _describe(status: int | None) -> str:
    if status is None:
        return "It left no exit status."
    if status - SIGNALLED in list(signal.Signals):
        return f"It was killed by {signal.Signals(status - SIGNALLED).name}."
    return f"Its exit status was {status}."
