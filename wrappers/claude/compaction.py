"""Claude Code's compaction, whose start, outcome, counts and summary each come in a record of their own."""

from msgspec.structs import replace

from wrappers.claude.state import ClaudeState
from wrappers.claude.tools import result_text
from wrappers.timeline.compaction import COMPACTION
from wrappers.timeline.items import Compaction
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

SUMMARY_STARTS, SUMMARY_ENDS = "\nSummary:\n", "\n\nIf you need specific details from before compaction"
ERROR_STARTS = "Error during compaction: "


def status_changed(timeline: Timeline, state: ClaudeState, record: Json) -> None:
    if record.get("status") == "compacting" and COMPACTION not in timeline:  # a long one says so again and again
        state.only_compacts = not state.working  # the command runs before its turn's ``init``
        used = timeline.facts.context_used
        timeline.put(COMPACTION, Compaction("manual" if state.only_compacts else "auto", tokens_before=used))
    elif record.get("compact_result") == "failed" and state.stopping:
        timeline.update(COMPACTION, status="interrupted")
    elif record.get("compact_result") == "failed":
        error = (record.get("compact_error") or "").removeprefix(ERROR_STARTS)
        timeline.update(COMPACTION, status="failed", error=error)


def boundary_reached(timeline: Timeline, state: ClaudeState, record: Json) -> None:
    """Only this proves that the context was replaced."""
    counts = record["compact_metadata"]
    done = Compaction(counts["trigger"], "", counts["pre_tokens"], counts.get("post_tokens"), status="done")
    began = timeline.get(COMPACTION)
    number = timeline.put(COMPACTION, done)
    state.compacted = replace(done, id=number, time=began.time if began else timeline.now)
    timeline.learn(context_used=done.tokens_after)


def take_summary(timeline: Timeline, state: ClaudeState, content: str | list[Json]) -> None:
    """It comes in the user's role after the boundary, wrapped in words that are meant for the model."""
    if state.compacted and (summary := summary_in(result_text(content))):
        timeline.revise(replace(state.compacted, text=summary))
        state.compacted = None


def summary_in(text: str) -> str:
    return text.partition(SUMMARY_STARTS)[2].partition(SUMMARY_ENDS)[0].strip()
