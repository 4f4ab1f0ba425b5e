"""On the real agents, the ledger equals what the scripted model billed."""

import json
import subprocess
from unittest.mock import ANY

import pytest

from tests.model import gemini
from tests.model.script import SUMMARY
from tests.support.waiting import until
from wrappers.claude import CLAUDE
from wrappers.codex import CODEX
from wrappers.gemini import GEMINI
from wrappers.opencode import OPENCODE

HARNESSES = {harness.id: harness for harness in (CLAUDE, CODEX, OPENCODE, GEMINI)}
COUNTS = ("input", "cache_read", "cache_write", "output", "reasoning")
CHILD = "[[say child]]"
SUB_AGENTS = {
    "claude": ("Agent", {"description": "help", "prompt": CHILD, "run_in_background": False}),
    "codex": ("multi_agent_v1.spawn_agent", {"message": CHILD}),
    "opencode": ("task", {"description": "help", "subagent_type": "general", "prompt": CHILD}),
    "gemini": ("invoke_agent", {"agent_name": "codebase_investigator", "prompt": "look"}),
}
OUTSIDE = {
    "claude": ["--print"],
    "codex": ["exec", "--skip-git-repo-check"],
    "opencode": ["run"],
    "gemini": ["--prompt"],
}
NEVER_REPORTED = {"opencode": "[[say Scripted title]]", "gemini": SUMMARY}
UNCLAIMED = {"claude": 1, "codex": 2, "opencode": 1, "gemini": 2}
"""The requests that no session hears of: the one outside, and one of a killed turn of Codex and of Gemini."""


def delegation(harness):
    name, arguments = SUB_AGENTS[harness]
    quoted = json.dumps(arguments).replace("[", "\\u005b").replace("]", "\\u005d")
    return f"[[tool {name} {quoted}]]"


def finish(host, session):
    while host.wait(session) == "requires_action":
        host.post(f"/sessions/{session}/answer", decision="once")


def turn(host, session, text):
    host.send(session, text)
    finish(host, session)


def billed(model, harness):
    """An answer that is cut off has no figures, except that Anthropic's begins with its input."""
    lines = [line for line in model.bill.lines if line.prompt != NEVER_REPORTED.get(harness)]
    cut = [(*line.tokens[:3], ANY, 0) for line in lines if not line.finished and harness == "claude"]
    return sorted([line.tokens for line in lines if line.finished] + cut)


def figures(rows):
    return sorted(tuple(row[count] or 0 for count in COUNTS) for row in rows)


def ledger(host, **query):
    return host.get("/usage/rows", **query)["rows"]


def stored(harness, environment):
    """What the agent's store has by itself."""
    reader = HARNESSES[harness].store_reader(environment)
    batches = [reader.charges(entry.key) for entry in reader.scan() if reader.describe(entry)]
    return {charge.key: charge for batch in batches for charge in batch.charges}.values()


def compact(host, session, monkeypatch):
    if host.summary(session)["agent"]["capabilities"]["compact"]:
        return turn(host, session, "/compact")
    with monkeypatch.context() as patch:  # Gemini does it unasked, once its context is full
        patch.setitem(gemini.USAGE, "promptTokenCount", 100_000)
        patch.setattr(gemini, "BILLED", (100_000 - 40, *gemini.BILLED[1:]))
        turn(host, session, "[[say full]]")
    return turn(host, session, "[[say compressed]]")


@pytest.mark.parametrize("harness", HARNESSES)
def test_the_ledger_equals_the_bill(host, environment, model, monkeypatch, harness):
    model.bill.distinct = True
    session = host.run(harness, "[[say first]][[gate restarted]]")
    host.until_said(session, "first")
    host.kill()
    model.open("restarted")
    host.start()
    finish(host, session)
    assert figures(ledger(host)) == billed(model, harness) != []

    can = host.summary(session)["agent"]["capabilities"]
    side_request = '[[tool WebSearch {"query": "tides"}]]' if harness == "claude" else ""
    turn(host, session, f"{delegation(harness)}{side_request}[[say delegated]]")
    compact(host, session, monkeypatch)
    assert SUMMARY in [line.prompt for line in model.bill.lines]
    if can["review"]:
        host.post(f"/sessions/{session}/reviews", text="[[say reviewed]]")
        finish(host, session)

    host.send(session, "[[say stopped]][[gate never]]")
    host.until_said(session, "stopped")
    host.post(f"/sessions/{session}/stop")
    finish(host, session)
    host.send(session, "[[run touch made]][[say killed]][[gate never]]")
    assert host.wait(session) == "requires_action"
    host.post(f"/sessions/{session}/answer", decision="once")
    host.until_said(session, "killed")
    host.kill_agent(session)
    until(lambda: host.summary(session)["pid"] is None)
    if harness == "codex":  # which then counts on from a total that lacks this request
        host.send(session, "[[run touch never]]")
        assert host.wait(session) == "requires_action"
        until(lambda: len(stored(harness, environment)) == len(billed(model, harness)))
        host.kill_agent(session)
        until(lambda: host.summary(session)["pid"] is None)
    turn(host, session, "[[say resumed]]")

    if can["fork"]:
        host.post(f"/sessions/{session}/close")  # so that there are totals to carry over
        fork = host.post(f"/sessions/{session}/fork")["session"]["id"]
        turn(host, fork, "/compact")  # Codex begins that by repeating its last count
        turn(host, fork, "[[say undone]]")
        host.post(f"/sessions/{fork}/rewind", turn=host.summary(fork)["turns"])
        turn(host, fork, "[[say rewound]]")

    outside = [harness, *OUTSIDE[harness], "[[say outside]]"]
    subprocess.run(outside, cwd=host.project, env=environment, input=b"", capture_output=True, check=True)
    bill = billed(model, harness)
    until(
        lambda: len(ledger(host, wait=True)) >= len(bill) and not host.get("/usage")["ingesting"], lambda: ledger(host)
    )

    rows, kept = ledger(host), stored(harness, environment)
    assert figures(rows) == bill
    assert all(row["model"] for row in rows)
    # Neither source may hide a failure of the other. Only what a session saw has an account.
    assert sum(row["account"] is None for row in rows) == UNCLAIMED[harness]
    assert all(charge.counts in bill for charge in kept)
    delegated = figures(row for row in rows if row["sub_agent"])
    assert delegated == sorted(charge.counts for charge in kept if charge.sub_agent) != []
