"""The small parsers of text, each against what it promises."""

import json
import re
import sqlite3
from contextlib import suppress
from itertools import islice, pairwise

from actors.changes.diffs import parse_patch
from actors.drafts.merge import merge_text
from actors.jobs.schedule import AGENT_GAP, check, due_times
from actors.jobs.shapes import Schedule
from actors.search.grams import expression, indexed_form
from actors.search.matching import matches, snippet, terms_of
from bus.messages import Refusal
from tests.fuzz.target import Target, as_text
from wrappers.addon_survey import front_matter
from wrappers.jsonc import parse_jsonc
from wrappers.opencode.service import split_diff
from wrappers.terminal.escapes import Modes, whole_length, without_queries
from wrappers.timeline.diffs import diff_between

NOW = 1_800_000_000_000


def _parts(data, count):
    return [*as_text(data).split("|", count - 1), *[""] * count][:count]


def patched(old, patch):
    """Return the lines that a patch makes of a text, having checked its context and its numbers."""
    before, after, at = old.splitlines(), [], 0
    for line in patch.split("\n") if patch else ():
        if hunk := re.fullmatch(r"@@ -(\d+)(,0)?\S* \+(\d+)(,0)?\S* @@", line):
            start = int(hunk[1]) - (not hunk[2])
            after, at = after + before[at:start], start
            assert len(after) == int(hunk[3]) - (not hunk[4])
            continue
        if line[0] != "+":
            assert before[at] == line[1:]
            at += 1
        if line[0] != "-":
            after.append(line[1:])
    return after + before[at:]


def diff_target(_):
    def check(data):
        old, new = _parts(data, 2)
        assert patched(old, diff_between("path", old, new).patch) == new.splitlines()
        assert all(diff.patch in as_text(data) for diff in split_diff(as_text(data)))
        assert parse_patch(data).text[:3] in ("@@ ", "")

    git = b'diff --git "a/x y" "b/x y"\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n'
    return Target(check, [b"a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n|A\nb\nc\nd\ne\nf\ng\nh\ni\n", git])


def draft_target(_):
    def check(data):
        base, stored, edited = _parts(data, 3)
        added = set(stored + edited) - set(base)
        assert {letter for letter in added if not letter.isspace()} <= set(merge_text(base, stored, edited))

    return Target(check, ["one two 三四|one, two 三五|zero one 三四".encode()])


def terminal_target(_):
    def check(data):
        modes, fresh = Modes(), Modes()
        modes.follow(data[: whole_length(data)])
        fresh.follow(modes.enter())
        assert fresh.enter() == modes.enter() and b"\n" not in modes.enter()
        modes.follow(modes.leave())
        assert modes.enter() == b""
        assert len(without_queries(data)) <= len(data)

    return Target(
        check, [b"\x1b[?1049;2004h\x1b[>1u\x1b[>4;2m\x1b=\x1b[?25l\x1b[<u\x1b]52;c;eA==\x07\x1b[6n\x1bc\x1b["]
    )


def search_target(_):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE grams USING fts5(text, tokenize = 'trigram case_sensitive 1')")

    def check(data):
        before, query, after = _parts(data, 3)
        text, terms = before + query + after, terms_of(query)
        if terms and matches(text, terms):
            line, marks = snippet(text, terms)
            assert all(0 <= start < end <= len(line) for start, end in marks)
            database.execute("INSERT INTO grams VALUES (?)", [indexed_form(text, ())])
            found = database.execute("SELECT 1 FROM grams(?)", [expression(terms, ())]).fetchall()
            database.rollback()
            assert found, "the index misses a text that matches"

    return Target(check, ['Die |Straße "é" NEAR(a*) 東京 ﬁ| ist ｗｉｄｅ 한글'.encode()])


def cron_target(_):
    def check_schedule(data):
        cron, zone = (part[:200] for part in _parts(data, 2))
        schedule = Schedule(cron, zone or "UTC")
        try:
            check(schedule, AGENT_GAP, NOW)
        except Refusal:
            return
        times = list(islice(due_times(schedule, "job", NOW, AGENT_GAP), 5))
        assert times[0] > NOW and all(later - earlier >= AGENT_GAP for earlier, later in pairwise(times))

    return Target(check_schedule, [b"*/20 9-17 1,L jan-dec mon#2|Europe/Berlin", b"30 2 LW * 5L", b"@daily"])


def jsonc_target(_):
    def check(data):
        text = as_text(data)
        assert front_matter(text).keys() <= {"name", "description"}
        with suppress(ValueError, RecursionError):
            plain = json.dumps(json.loads(text))
            assert json.dumps(parse_jsonc(f"/* , */{text}// ]")) == plain, "plain JSON was changed"

    return Target(check, [b'{"a": ["//", "/* ,] */", "\\\\"]}', b"---\nname: 'a'\ndescription: >\n  b\n---\n"])
