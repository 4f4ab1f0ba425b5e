"""Answers a query from the index."""

import os
import sqlite3
from contextlib import closing
from time import monotonic

from actors.search.database import slot_at
from actors.search.grams import expression, tag
from actors.search.matching import matches, snippet, terms_of
from actors.search.shapes import Found, Hit, Wanted

SECONDS = 1.0
"""After which a search returns what it has, and where to go on."""
CROWDING_MS = 3_600_000
"""A passage takes a later slot when those of its second are taken."""

CANDIDATES = """
    SELECT slot, session, harness, cwd, title, item, kind, time, text
    FROM grams CROSS JOIN passages ON slot = grams.rowid CROSS JOIN conversations USING (number)
    WHERE grams MATCH ? AND grams.rowid >= ? AND grams.rowid < ? ORDER BY grams.rowid DESC
"""


def find(database: sqlite3.Connection, host: str, wanted: Wanted, below: int | None = None) -> Found:
    terms, deadline = terms_of(wanted.text), monotonic() + SECONDS
    if not terms:
        return Found()
    folder = wanted.folder and os.path.realpath(os.path.expanduser(wanted.folder))
    filters = {"session": wanted.session, "harness": wanted.harness, "kind": wanted.kind, "folder": folder}
    tags = [tag(field, value) for field, value in filters.items() if value]
    since, until = wanted.since or 0, 2**48 if wanted.until is None else wanted.until
    end = min(slot_at(until + CROWDING_MS), 2**62 if below is None else below)
    hits: dict[int, Hit] = {}
    with closing(database.execute(CANDIDATES, [expression(terms, tags), slot_at(since), end])) as rows:
        for slot, session, harness, cwd, title, item, kind, time, text in rows:
            if (
                since <= time < until
                and wanted.session in (None, session)
                and wanted.harness in (None, harness)
                and wanted.kind in (None, kind)
                and (not folder or f"{cwd}/".startswith(os.path.join(folder, "")))
                and matches(text, terms)
            ):
                if len(hits) == wanted.limit:
                    return Found(hits, slot + 1)
                line, marks = snippet(text, terms)
                hits[slot] = Hit(
                    session=session,
                    host=host,
                    harness=harness,
                    cwd=cwd,
                    title=title,
                    item=item or None,
                    kind=kind,
                    time=time,
                    snippet=line,
                    marks=marks,
                )
            if monotonic() > deadline:
                return Found(hits, slot)
    return Found(hits)
