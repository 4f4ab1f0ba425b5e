"""Codex's model requests, which app-server and the rollouts both tell by a thread's growing total."""

from msgspec import Struct

from wrappers.codex.spelling import respelt
from wrappers.store_charges import Place
from wrappers.store_records import decoded, milliseconds
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Usage
from wrappers.wrapper import Json

_MARKS = (b'"token_usage_record"', b'"token_count"', b'"turn_context"', b'"task_started"', b'"session_meta"')
_HEAD = 256  # a line names its kind within so many bytes


class _Payload(Struct):
    type: str = ""
    id: str | None = None
    turn_id: str | None = None
    model: str | None = None
    effort: str | None = None
    usage: Json | None = None
    thread_token_usage: Json | None = None
    info: Json | None = None


class _Line(Struct):
    type: str
    timestamp: str
    payload: _Payload


def charge_key(turn: str, total: int) -> str:
    """App-server names no response. A turn keeps its id in a fork, and each request raises the total."""
    return f"{turn}/{total}"


def plus(usage: Usage, counts: Json) -> Usage:
    """Codex's input includes the cached tokens, and its output the reasoning."""
    read, written = counts["cachedInputTokens"], counts.get("cacheWriteInputTokens", 0)
    reasoning = counts["reasoningOutputTokens"]
    return Usage(
        input=(usage.input or 0) + counts["inputTokens"] - read - written,
        cache_read=(usage.cache_read or 0) + read,
        cache_write=(usage.cache_write or 0) + written,
        output=(usage.output or 0) + counts["outputTokens"] - reasoning,
        reasoning=(usage.reasoning or 0) + reasoning,
    )


def stored_charges(conversation: str, line: bytes, place: Place) -> list[Charge]:
    """Older rollouts have only ``token_count``, which also repeats the count before it, even a fork's source's."""
    if not any(line.find(mark, 0, _HEAD) >= 0 for mark in _MARKS) or not (record := decoded(line, _Line)):
        return []
    known, payload = place.notes, record.payload
    if record.type == "session_meta":
        known.setdefault("thread", payload.id)
    elif record.type == "turn_context":
        known |= {"model": payload.model, "effort": payload.effort}
    known["turn"] = payload.turn_id or known.get("turn") or known["thread"]
    # App-server's total goes on from the last ``token_count``, so it lacks a request whose turn was killed before that.
    if payload.info:
        known["counted"] = known["running"] = payload.info["total_token_usage"]["total_tokens"]
    elif payload.type == "task_started":
        known["running"] = known.get("counted")
    if payload.usage and payload.thread_token_usage:
        last, before = payload.usage, known.get("running")
        own_total = payload.thread_token_usage["total_tokens"]
        total = known["running"] = own_total if before is None else before + last["total_tokens"]
        if own_total == last["total_tokens"]:  # the thread's first, which inherits nothing
            known.setdefault("counted", 0)
        is_new = known["has_records"] = True
    elif payload.info and not known.get("has_records"):
        last, total = payload.info["last_token_usage"], payload.info["total_token_usage"]["total_tokens"]
        is_new = total != known["total"] if "total" in known else total == last["total_tokens"]
        known["total"] = total
    else:
        return []
    charge = Charge(
        charge_key(known["turn"], total),
        milliseconds(record.timestamp),
        conversation,
        payload.model or known.get("model"),
        known.get("effort"),
        sub_agent=known["thread"] != conversation,
    )
    return [charge.of(plus(Usage(), respelt(last)))] if is_new else []
