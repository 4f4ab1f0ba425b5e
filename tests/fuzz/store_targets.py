"""A damaged record in an agent's store hides no other: the conversation is read, both ways alike, and charged."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from tests.fuzz.mutation import mutator, words_in
from tests.fuzz.recording import HARNESSES, environment_in
from tests.fuzz.target import Target, through_bus, through_json
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Item, Tool
from wrappers.wrapper import WRONG_SHAPE

NOT_STORE = shutil.ignore_patterns("node_modules", ".cache", "skills", "*.sock", "*.sqlite*")


def store_target(name, seeds):
    folder = Path(mkdtemp(dir=seeds))
    shutil.copytree(seeds / name / "home", folder / "home", symlinks=True, ignore=NOT_STORE)
    new_reader = partial(HARNESSES[name].store_reader, environment_in(folder))
    records, save = _rows(new_reader().path) if name == "opencode" else _lines(folder)
    assert _read_all(new_reader()), "the agent stored nothing"
    mutate = mutator(records, words_in(f"wrappers/{name}/*.py"))

    def check(recipe):
        save(mutate(recipe))
        _read_all(new_reader())

    return Target(check, [b""])


def _lines(folder):
    files = {path: path.read_bytes().split(b"\n")[:-1] for path in sorted(folder.rglob("*.jsonl"))}

    def save(lines):
        for path, original in files.items():
            path.write_bytes(b"".join(line + b"\n" for line in lines[: len(original)]))
            del lines[: len(original)]

    return [json.loads(line) for lines in files.values() for line in lines], save


def _rows(path):
    with closing(sqlite3.connect(path)) as database:
        queries = (f"SELECT '{table}', id, data FROM {table}" for table in ("message", "part"))
        rows = database.execute(" UNION ALL ".join(queries)).fetchall()

    def save(values):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            for (table, key, _), value in zip(rows, values, strict=False):
                database.execute(f"UPDATE {table} SET data = ? WHERE id = ?", [value.decode(), key])

    return [json.loads(data) for _, _, data in rows], save


def _read_all(reader):
    """Return how many items there are."""
    return sum(_read(reader, entry.key) for entry in reader.scan() if _is_listed(reader, entry))


def _is_listed(reader, entry):
    with suppress(*WRONG_SHAPE):  # it is then reported as corrupt
        return reader.describe(entry) is not None
    return False


def _read(reader, key):
    items = list(reader.forwards(key))
    assert through_json(items, list[Item]) == items == list(reader.backwards(key))[::-1]
    ids = [item.id for item in items]
    assert ids == sorted(set(ids)) and all(0 < id < 2**31 for id in ids)
    through_bus([item.time for item in items], list[int])
    for call in (item for item in items if isinstance(item, Tool) and item.agent):
        through_json(list(reader.work_of(key, call, call.id)), list[Item])
    through_bus(reader.tip(key), Anchor | None)
    batch = reader.charges(key)
    through_json(batch.charges, list[Charge])
    assert not batch.more and not reader.charges(key, batch.cursor).more
    return len(items)
