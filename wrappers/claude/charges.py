"""Claude Code's model requests. The main agent's are streamed; the others show live only in a ``result``'s sums."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from wrappers.claude.state import ClaudeState
from wrappers.store_charges import Place
from wrappers.store_records import decoded, milliseconds
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Usage
from wrappers.timeline.timeline import Timeline
from wrappers.timeline.untrusted import credible
from wrappers.wrapper import Json

PRICE_RATIOS = (1, 0.1, 1.25, 5, 5)
"""Of Anthropic's usual prices, in the order of ``Usage``. They only share out a reported cost, and never add to it."""


class _Message(Struct):
    id: str
    model: str
    usage: Json


class _Answer(Struct, rename="camel"):
    type: str
    message: _Message
    timestamp: str
    effort: str | int | None = None
    is_sidechain: bool = False
    request_session_id: str | None = None  # in a fork's copy, the conversation that made the request


def usage_of(usage: Json) -> Usage:
    thinking = (usage.get("output_tokens_details") or {}).get("thinking_tokens")
    output = usage.get("output_tokens")
    return Usage(
        input=usage.get("input_tokens"),
        cache_read=usage.get("cache_read_input_tokens"),
        cache_write=usage.get("cache_creation_input_tokens"),
        output=output - thinking if output and thinking else output,
        reasoning=thinking,
    )


def stored_charges(conversation: str, line: bytes, place: Place) -> list[Charge]:
    if b'"usage"' not in line or not (answer := decoded(line, _Answer)) or answer.type != "assistant":
        return []
    message, effort = answer.message, None if answer.effort is None else str(answer.effort)
    time, maker = milliseconds(answer.timestamp), answer.request_session_id or conversation
    charge = Charge(message.id, time, maker, message.model, effort, sub_agent=answer.is_sidechain)
    charge = charge.of(usage_of(message.usage))
    return [charge] if any(charge.counts) else []  # its own messages have none, nor have those that a compaction kept


class Meter:
    """A view of the wrapper's state and timeline; it holds nothing of its own."""

    def __init__(self, timeline: Timeline, state: ClaudeState) -> None:
        self.timeline = timeline
        self.state = state

    def begin(self, message: Json) -> None:
        """The input is billed from here on, however the answer ends."""
        if message.get("usage") and message["id"] not in self.state.unsettled:
            facts = self.timeline.facts
            charge = Charge(message["id"], self.timeline.now, facts.conversation, message["model"], facts.effort)
            self._keep(charge.of(usage_of(message["usage"])))

    def finish(self, usage: Json) -> None:
        """Only this has the whole output, and it may leave out the rest."""
        if charge := next(reversed(self.state.unsettled.values()), None):
            final = usage_of(usage)
            self._keep(replace(charge, **{name: n for name, n in asdict(final).items() if n is not None}))

    def note_tasks(self) -> None:
        self.state.delegated |= any(task.kind != "command" for task in self.timeline.facts.tasks)

    def settle(self, result: Json) -> None:
        """Give the requests their shares of the cost, and charge what they leave unexplained."""
        state, timeline = self.state, self.timeline
        requests, state.unsettled = list(state.unsettled.values()), {}
        ended = milliseconds(result.get("written_at") or "") or timeline.now  # a replay comes later
        since, state.unsettled_since = state.unsettled_since, ended + 1
        delegated, state.delegated = state.delegated, False
        self.note_tasks()
        sums = result.get("model_usage_since_last_result") or {}
        totals = {
            model: _total(Charge(f"{result['uuid']}/{model}", ended, timeline.facts.conversation, model), spent)
            for model, spent in sums.items()
        }
        rests = []
        for model, total in totals.items():
            *shares, rest = _shared_out(total, [each for each in requests if _listed_as(each, sums) == model])
            rests += [rest] if any(rest.counts) else []
            for share in shares:
                timeline.charge(share)
        if delegated and rests:  # its store has the sub-agents' requests
            rests = [replace(_merged(rests), sub_agent=True, since=since)]
        for rest in rests:
            timeline.charge(rest)

    def _keep(self, charge: Charge) -> None:
        self.timeline.charge(charge)
        self.state.unsettled[charge.key] = credible(charge)


def _total(blank: Charge, spent: Json) -> Charge:
    thinking = spent.get("thinkingTokens")
    inputs = spent["inputTokens"], spent["cacheReadInputTokens"], spent["cacheCreationInputTokens"]
    usage = Usage(*inputs, spent["outputTokens"] - (thinking or 0), thinking)
    return replace(blank, cost_usd=spent.get("costUSD") or None, request=False).of(usage)


def _listed_as(request: Charge, sums: Json) -> str:
    """The sums go by the name that was asked for, which may be an alias, or not the model that answered."""
    named = (model for model, spent in sums.items() if request.model in (model, spent.get("canonicalModel")))
    return str(next(named, None) or max(sums, key=lambda model: sums[model].get("costUSD") or 0))


def _shared_out(total: Charge, requests: list[Charge]) -> list[Charge]:
    """Return the requests and then the rest of the total, each with its share of the cost."""
    left = [max(0, whole - sum(parts)) for whole, *parts in zip(*(c.counts for c in (total, *requests)), strict=True)]
    if requests and not any(left[:3]):  # no request is without input, so this is output that Stop cut off
        last = requests[-1]
        requests, left = [*requests[:-1], replace(last, output=(last.output or 0) + sum(left))], [0] * len(left)
    parts = [*requests, total.of(Usage(*left))]
    if not total.cost_usd or not (weight := sum(map(_weight, parts))):
        return parts
    return [replace(part, cost_usd=total.cost_usd * _weight(part) / weight) for part in parts]


def _weight(charge: Charge) -> float:
    return sum(count * ratio for count, ratio in zip(charge.counts, PRICE_RATIOS, strict=True))


def _merged(rests: list[Charge]) -> Charge:
    """Return one for all, under the name of the model with the most."""
    usage = Usage(*map(sum, zip(*(rest.counts for rest in rests), strict=True)))
    return replace(max(rests, key=_weight), cost_usd=sum(rest.cost_usd or 0 for rest in rests) or None).of(usage)
