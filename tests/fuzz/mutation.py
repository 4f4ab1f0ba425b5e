"""Damages JSON records while keeping most of their structure, so that they get past a parser's first checks."""

import ast
import json
import re
from pathlib import Path
from random import Random

RECIPE_STEP, MAX_STEPS = 4, 12
LONG = 200_000
ROOT = Path(__file__).parents[2]

_VERBATIM = re.compile(r'"@@([^"@]*)@@"')
ODD_NUMBERS = [0, -1, 0.5, 2**31, 2**53, 2**63, 2**64, -(2**64), 10**30, 1e308, -1e308, "@@1e999@@", "@@NaN@@"]
ODD_VALUES = [
    *(None, True, False, "", " ", "\0", "\ud83d", "\udc80", "é\u202e😀", [], {}, [None], [[]], [{}], [""], {"": None}),
    *(f"@@{'[' * depth}{']' * depth}@@" for depth in (40, 300, 700, 900, 960, 5_000)),
    f"@@{'9' * 4_000}@@",
    *ODD_NUMBERS,
]


def words_in(*paths):
    """The short strings in some source, among which are the fields and kinds of record that no seed has."""
    files = [file for path in paths for file in sorted(ROOT.glob(path))]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return sorted({text for text in texts if 0 < len(text) < 60})


def encoded(record):
    """As JSON, with what Python has no value for, or could not copy."""
    return _VERBATIM.sub(r"\1", json.dumps(record, separators=(",", ":"))).encode()


def mutator(records, words):
    """Return a function from a recipe to the records as JSON. An unchanged one is the same object each time."""
    unchanged = {id(record): encoded(record) for record in records}
    return lambda recipe: [unchanged.get(id(each)) or encoded(each) for each in _mutated(list(records), recipe, words)]


def _mutated(records, recipe, words):
    """Every four bytes of the recipe stand for one change, so that a fuzzer can keep one and add another."""
    for start in range(0, min(len(recipe), RECIPE_STEP * MAX_STEPS), RECIPE_STEP):
        random = Random(recipe[start : start + RECIPE_STEP])
        at, other = random.randrange(len(records)), random.choice(records)
        if random.random() < 0.1:
            records[at : at + 1] = random.choice([[other], [other, records[at]], [records[at]] * 2])
        else:
            records[at] = _changed(records[at], other, random, words)
    return records


def _changed(record, other, random, words):
    holder = [json.loads(json.dumps(record))]
    parent, key = random.choice(list(_places(holder)))
    value, roll = parent[key], random.random()
    donor, donated = random.choice(list(_places([other])))
    if roll < 0.1 and parent is not holder:
        del parent[key]
    elif roll < 0.25 and isinstance(parent, dict):
        parent[random.choice(words)] = random.choice([value, donor[donated], random.choice(ODD_VALUES), True])
    elif roll < 0.35:
        parent[key] = donor[donated]
    elif roll < 0.75 and isinstance(value, str):
        parent[key] = _pumped(value, random, words) if roll < 0.45 else random.choice(words)
    else:
        parent[key] = random.choice(ODD_NUMBERS if isinstance(value, int | float) else ODD_VALUES)
    return holder[0]


def _pumped(text, random, words):
    """Repeat a piece, which is what makes a careless search quadratic."""
    text = random.choice([text[:200] or " ", random.choice(words), random.choice(" \n([{<\\)")]).replace("@@", "")
    start = random.randrange(len(text) or 1)
    piece = text[start : start + random.choice([1, 4, 200])] or " "
    return text[:start] + piece * (LONG // len(piece)) + "."


def _places(parent):
    for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
        yield parent, key
        if isinstance(value, dict | list):
            yield from _places(value)


def spliced(seeds, random):
    """Damage one of some strings of bytes, where there is no fuzzer to do it."""
    data = bytearray(random.choice(seeds))
    for _ in range(random.randint(1, 3)):
        start, other = random.randint(0, len(data)), random.choice(seeds)
        inserted = random.choice([random.randbytes(random.randint(1, 8)), other[random.randint(0, len(other)) :][:20]])
        data[start : start + random.choice([0, 1, len(inserted)])] = inserted
    return bytes(data)
