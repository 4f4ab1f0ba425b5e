"""Claude Code's compaction, whose start, outcome, counts and summary each come in a record of their own."""

from msgspec.structs import replace

from wrappers.claude.state import ClaudeState
from wrappers.timeline.compaction import COMPACTION
from wrappers.timeline.items import Compaction
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

SUMMARY_STARTS, SUMMARY_ENDS = "\nSummary:\n", "\n\nIf you need specific details from before compaction"
ERROR_STARTS = "Error during compaction: "


def status_changed(timeline: Timeline, state: ClaudeState, record: Json) -> None:
    if record.get("status") == "compacting" and COMPACTION not in timeline:  # a long one says so again and again
        timeline.put(COMPACTION, Compaction(tokens_before=timeline.facts.context_used))
    elif record.get("compact_result") == "failed":
        error = state.compaction_error = str(record.get("compact_error") or "")
        if state.stopping:
            timeline.update(COMPACTION, status="interrupted")
        else:
            timeline.put(COMPACTION, Compaction(error=error.removeprefix(ERROR_STARTS), status="failed"))


def boundary_reached(timeline: Timeline, state: ClaudeState, record: Json) -> None:
    """Only this proves that the context was replaced."""
    counts = record["compact_metadata"]
    done = Compaction(counts["trigger"], "", counts["pre_tokens"], counts.get("post_tokens"), status="done")
    began = timeline.get(COMPACTION)
    number = timeline.put(COMPACTION, done)
    state.compacted = replace(done, id=number, time=began.time if began else timeline.now)
    timeline.learn(context_used=done.tokens_after)


def summary_came(timeline: Timeline, compacted: Compaction, text: str) -> None:
    """Claude wraps the summary in words that are meant for the model."""
    summary = text.split(SUMMARY_STARTS, 1)[-1].partition(SUMMARY_ENDS)[0]
    timeline.revise(replace(compacted, text=summary.strip()))
