"""Reads a prompt as a script, and plays it as events that belong to no vendor.

A prompt holds steps, each written ``[[verb argument]]``. A prompt with none is echoed.

    say TEXT            answer TEXT; neighbouring say and stream steps make one message
    stream N [MS [W]]   answer N pieces, "w0 w1 ..." or with W in place of w, MS milliseconds apart
    think TEXT          reason TEXT
    search QUERY        search the web on the vendor's side, and find HITS
    as MODEL            say that this model answers, and not the one that was asked
    gate NAME           hold the response here until the test calls ``model.open(NAME)``
    sleep SECONDS       hold the response here for that long
    fail STATUS [TYPE]  refuse with that HTTP status and error type; after other output, cut the stream
    botch               claim a tool call, and make none (Anthropic only)
    beside COMMAND      call the shell in parallel with the next step, which is a script's last and is no run
    flaky N STATUS      as fail, for the first N attempts only

These call one of the agent's tools. The script goes on when the result is back, and if nothing is left the
model answers "result: " and the result.

    run COMMAND         the shell
    spawn COMMAND       the shell, without waiting for it; Claude Code and Codex only
    write PATH TEXT     the file writer
    ask QUESTION        the question tool, with the options Red and Blue
    todo TEXT           the checklist, with TEXT as its one step
    outrider TOOL JSON  one of Outrider's tools
    tool NAME JSON      any tool; a script inside the JSON needs its brackets escaped as \\u005b and \\u005d
"""

import re
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

TOOL_VERBS = ("run", "spawn", "write", "ask", "todo", "tool", "outrider")
OPTIONS = [{"label": label, "description": f"The colour {label.lower()}"} for label in ("Red", "Blue")]
HITS = [{"title": "Tide tables", "url": "https://example.org/tides"}]
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
SUMMARY = "[[say <summary>scripted summary</summary>]]"
"""What the vendors read an agent's request for a compaction as."""
_STEP = re.compile(r"\[\[(\w+) ?(.*?\]*)\]\]", re.DOTALL)


@dataclass
class Exchange:
    """The newest prompt of a conversation, and the tool results that came after it."""

    prompt: str = ""
    results: list[str] = field(default_factory=list)


class Event(NamedTuple):
    """``kind`` is text, thought, failure, search, botch or a tool verb."""

    kind: str
    value: str


def steps_due(exchange):
    """Return the steps of the next response: those after the last answered tool call, up to the next."""
    steps = _STEP.findall(exchange.prompt)
    if not steps:
        return [("say", f"echo: {exchange.prompt[-200:]}")]
    ends = [place + 1 for place, (verb, _) in enumerate(steps) if verb in TOOL_VERBS]
    bounds = [0, *ends, len(steps)][len(exchange.results) :]
    due = steps[bounds[0] : bounds[1]] if len(bounds) > 1 else []
    return due or [("say", f"result: {exchange.results[-1][:2000]}")]


class Player:
    """Plays scripts. It holds what outlasts one request: the gates, and the count of attempts."""

    def __init__(self):
        self._changed = threading.Condition()
        self._opened = set()
        self._finished = False
        self._attempts = Counter()
        self.before_summary = ""

    def open(self, gate):
        with self._changed:
            self._opened.add(gate)
            self._changed.notify_all()

    def finish(self):
        with self._changed:
            self._finished = True
            self._changed.notify_all()

    def play(self, exchange):
        if exchange.prompt == SUMMARY:
            exchange = Exchange(self.before_summary + SUMMARY)
        attempt = exchange.prompt, len(exchange.results)
        self._attempts[attempt] += 1
        for verb, argument in steps_due(exchange):
            first, _, rest = argument.partition(" ")
            match verb:
                case "say" | "think" | "fail" | "beside":
                    yield Event({"say": "text", "think": "thought", "fail": "failure", "beside": "run"}[verb], argument)
                case "stream":
                    pause, _, word = rest.partition(" ")
                    for number in range(int(first)):
                        yield Event("text", f"{word or 'w'}{number} ")
                        time.sleep(float(pause or 0) / 1000)
                case "flaky":
                    if self._attempts[attempt] <= int(first):
                        yield Event("failure", rest)
                case "as":
                    pass  # the server sees to it
                case "gate":
                    self._wait_at(argument)
                case "sleep":
                    time.sleep(float(argument))
                case _ if verb in ("search", "botch", *TOOL_VERBS):
                    yield Event(verb, argument)
                case _:
                    yield Event("text", f"The scripted model has no verb {verb!r}.")

    def _wait_at(self, gate):
        with self._changed:
            self._changed.wait_for(lambda: self._finished or gate in self._opened)
