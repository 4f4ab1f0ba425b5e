"""Holds a round's evidence to the promise. It knows nothing of the run, and each clause yields what is wrong."""

import math
from collections import Counter, defaultdict
from itertools import zip_longest
from typing import NamedTuple

from tests.chaos.testimony import TOKEN, names_in, prompt_of

COUNTS = ("input", "cache_read", "cache_write", "output", "reasoning")
SLACK_MS = 1000
"""An item's time is taken before the output behind it is read, so it may lie just before its cause."""


class Showing(NamedTuple):
    """A prompt or a run's result on a timeline, with the end of the turn that it was in."""

    session: str
    item: dict
    turn: dict | None

    @property
    def was_answered(self):
        return self.item["delivery"] == "sent" and bool(self.turn) and self.turn["outcome"] == "completed"


def showings(evidence):
    found = defaultdict(list)
    for session, items in evidence.timelines.items():
        turn = None
        for item in reversed(items):
            turn = item if item["kind"] == "turn" else turn
            for name in names_in(item["text"]) if item["kind"] == "user" else ():
                found[name].insert(0, Showing(session, item, turn))
    return found


def answered(evidence):
    return {name for name, shown in showings(evidence).items() if any(each.was_answered for each in shown)}


def tokens_in(items):
    return [token for item in items if item["kind"] == "assistant" for token in TOKEN.findall(item["text"])]


def was_hit(evidence, session, start, end):
    """Whether anything was done to the session then. A parent's Stop may reach its child at any later time."""
    summary = evidence.sessions[session]
    parent = summary["run"] and summary["run"]["parent"]
    return any(
        blow.start <= end + SLACK_MS
        and (blow.kind != "kill" if blow.target == parent else _felt_until(blow, evidence.timelines[session]) >= start)
        for blow in evidence.blows
        if blow.target in (session, summary["host"], parent)
    )


def _felt_until(blow, items):
    """A session may still begin a turn before it learns of its agent's death."""
    news = (item["time"] for item in items if item.get("code") in ("agent_ended", "crashed"))
    learnt = next((time for time in news if time >= blow.start - SLACK_MS), 0) if blow.kind == "kill" else 0
    return max(blow.end, learnt)


def check_prompts(evidence):
    """An acknowledged prompt is shown once, and reaches its agent as that says: once, never, or perhaps once."""
    shown, heard = showings(evidence), Counter(evidence.heard)
    for name, prompt in evidence.prompts.items():
        run = evidence.runs.get(f"r{name[1:]}")
        session = run["attempts"][-1]["session"] if run else prompt.session
        never_began = run and run["state"] != "completed" and session not in evidence.sessions
        if (places := [each.session for each in shown[name]]) != ([] if prompt.refused or never_began else [session]):
            yield f"{name} was {'refused' if prompt.refused else 'acknowledged'} by {session}, and is shown in {places}"
        for each in shown[name]:
            if each.item["delivery"] != "sent" and not was_hit(evidence, each.session, prompt.time, math.inf):
                yield f"{name} is {each.item['delivery']} in {each.session}, though nothing was done to that session"
    for name in {*shown, *heard}:
        sent = [each for each in shown[name] if each.item["delivery"] == "sent"]
        # A real agent may have got a prompt, and have been cut short before it asked the model.
        least = sum(each.was_answered or not evidence.real for each in sent)
        most = len(sent) + sum(each.item["delivery"] == "unknown" for each in shown[name])
        if not least <= heard[name] <= most or len(sent) > 1:
            said = [(each.session, each.item["id"], each.item["delivery"]) for each in shown[name]]
            yield f"{name} reached an agent {heard[name]} times, and is shown as {said}"


def check_order(evidence):
    """Prompts run in the order of their sending. Only steers pass others, or any prompt once a failure pauses those."""
    for session, items in evidence.timelines.items():
        users = [item for item in items if item["kind"] == "user" and item["delivery"] == "sent"]
        prompts = [evidence.prompts.get(item["prompt_id"]) for item in users]
        times = [prompt.time for prompt in prompts if prompt and not prompt.steer]
        if times != sorted(times) and not any(item.get("level") == "error" for item in items):
            yield f"{session} ran its prompts out of order: {[item['prompt_id'] for item in users]}"


def check_tokens(evidence):
    """A timeline holds each token that its agent wrote, once and in order, and no other."""
    shown, whole, written = showings(evidence), answered(evidence), defaultdict(list)
    for token in evidence.tokens:
        places = shown[prompt_of(token)]
        written[places[0].session if places else None].append(token)
    if written[None]:
        yield f"no timeline has the prompt of {written[None][:3]}"
    for session, items in evidence.timelines.items():
        held = tokens_in(items)
        last_held = {prompt_of(token): token for token in held}
        due, under_way = [], set(last_held)
        for token in written[session]:
            prompt = prompt_of(token)
            if evidence.tokens[token] or prompt in under_way or (evidence.real and prompt in whole):
                due.append(token)
            if token == last_held.get(prompt):
                under_way.remove(prompt)
        if held != due:
            yield f"{session} {_difference(held, due)}"


def check_clients(evidence):
    """Every client ends with the same timeline and state."""
    for view in evidence.views:
        items, state = evidence.timelines[view.session], evidence.sessions[view.session]["state"]
        due = items if view.whole else items[-max(len(view.items), min(len(items), 1)) :]
        if view.items != due:
            yield f"{view.client}, of {view.session}, {_difference(view.items, due)}"
        if view.state != state:
            yield f"{view.client} has {view.session} as {view.state}, and it is {state}"


def check_live_tokens(evidence):
    """Whatever a client showed on the way was a stretch of the final timeline."""
    for view in evidence.views:
        final = tokens_in(evidence.timelines[view.session])
        places = {token: place for place, token in enumerate(final)}
        for stretch in view.shown:
            if stretch != (due := final[places.get(stretch[0], 0) :][: len(stretch)]):
                yield f"{view.client}, of {view.session}, on the way {_difference(stretch, due)}"


def is_at_rest(summary):
    has_work = summary["queue"] or summary["requests"] or summary["steers"]
    return summary["state"] in ("idle", "stopped", "failed") and not has_work


def is_finished(run):
    return all(attempt["ended"] and attempt["released"] for attempt in run["attempts"]) and not run["owed"]


def check_closure(evidence):
    """No turn, request or run stays open."""
    if evidence.restless:
        yield "the hosts' lists of sessions and runs did not come to rest and agree"
    for session, summary in evidence.sessions.items():
        if not is_at_rest(summary):
            work = {key: summary[key] for key in ("state", "queue", "requests", "steers")}
            yield f"{session} has not come to rest: {work}"
        for item in evidence.timelines[session]:
            if item.get("status") == "open":
                yield f"{session} has an open item: {_brief(item)}"
    for name, shown in showings(evidence).items():
        for each in shown:
            if each.item["delivery"] == "sent" and not each.turn:
                yield f"the turn of {name} in {each.session} has no end"
    for name in evidence.delegated:
        if not (run := evidence.runs.get(name)) or not is_finished(run):
            yield f"the run {name} is not finished: {run}"


def check_survival(evidence):
    """A turn is cut short only by Stop, its agent's death or a full disk. A run's result reaches its parent."""
    for session, items in evidence.timelines.items():
        for turn in (item for item in items if item["kind"] == "turn" and item["outcome"] != "completed"):
            if not was_hit(evidence, session, turn["time"] - turn["duration_ms"] - SLACK_MS, turn["time"]):
                yield f"{session} had a turn cut short, though nothing was done to it: {_brief(turn)}"
    shown = showings(evidence)
    for name, run in evidence.runs.items():
        parent = evidence.sessions[run["parent"]]
        if run["delivered"] == "notification" and not shown[name] and not parent["notifications"]:
            yield f"the result of {name} is neither on its parent's timeline nor waiting there"
        cards = [item["state"] for item in evidence.timelines[run["parent"]] if item.get("run") == name]
        if cards != [run["state"]]:
            yield f"the run {name} is {run['state']}, and its parent's cards say {cards}"


def check_ledger(evidence):
    """Each row is one request that was billed, each request of an answered prompt has its row, and the sums agree."""
    rows = Counter(tuple(row[count] or 0 for count in COUNTS) for row in evidence.rows)
    inputs, whole = Counter(counts[:3] for counts in rows.elements()), answered(evidence)
    for counts in inputs - Counter(charge.counts[:3] for charge in evidence.charges):
        yield f"the ledger has {inputs[counts]} rows with the inputs {counts}, which is more than were billed"
    for charge in evidence.charges:
        if (charge.certain or (evidence.real and charge.prompt in whole)) and not rows[charge.counts]:
            yield f"the ledger lacks {charge}"
    sums = {count: sum(row[count] or 0 for row in evidence.rows) for count in COUNTS}
    if sums != {count: evidence.total.get(count) for count in COUNTS}:
        yield f"the ledger's rows add up to {sums}, and its total is {evidence.total}"


def check_processes(evidence):
    for stray in evidence.strays:
        yield f"a process is left over: {stray}"


CLAUSES = (
    *(check_prompts, check_order, check_tokens, check_clients, check_live_tokens),
    *(check_closure, check_survival, check_ledger, check_processes),
)


def violations(evidence):
    if evidence.mishaps:  # the rest of the evidence may be incomplete
        return [f"mishap: {mishap}" for mishap in evidence.mishaps]
    return [f"{clause.__name__.removeprefix('check_')}: {wrong}" for clause in CLAUSES for wrong in clause(evidence)]


def tally(evidence):
    """What the round held, with the cases in which Outrider said that it could not deliver."""
    shown, heard = showings(evidence), set(evidence.heard)
    counts = Counter(tokens=len(evidence.tokens), charges=len(evidence.rows))
    for name, prompt in evidence.prompts.items():
        fate = (
            "refused"
            if prompt.refused
            else shown[name][0].item["delivery"]
            if shown[name]
            else "of a run that never began"
        )
        doubt = {("unknown", True): ", and heard", ("sent", False): ", and cut short before the model"}
        counts[f"prompts {fate}{doubt.get((fate, name in heard), '')}"] += 1
    counts.update(f"runs {run['state']}" for run in evidence.runs.values())
    for item in (item for items in evidence.timelines.values() for item in items):
        if item["kind"] in ("turn", "request"):
            counts[f"{item['kind']}s {item.get('outcome') or item['status']}"] += 1
    return counts


def _difference(held, due):
    place = next(place for place, (one, other) in enumerate(zip_longest(held, due)) if one != other)
    return f"holds {_brief(held[place:][:3])} at {place} of {len(held)}, where {_brief(due[place:][:3])} is due"


def _brief(value):
    return str(value).replace("x" * 1000, "")[:700]
