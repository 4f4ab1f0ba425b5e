"""Reads a manifest as people write it, with errors that name the field or the line."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NoReturn

from wrappers.documents import MAX_DEPTH, BadEntry, Keys, convert, hint_for
from wrappers.plugin.checks import check_manifest
from wrappers.plugin.manifest import MANIFEST, BadPlugin, Manifest

MAX_MANIFEST = 256 * 1024
MAX_INTEGER = 2**53
"""Beyond which JavaScript loses digits."""
FORMS: dict[tuple[str | int, ...], str] = {
    ("id",): "write it as publisher.name, in up to 24 and 30 small letters, digits and dashes",
    ("version",): "write it as text with three numbers, such as 1.0.0",
    ("runs_on",): 'write "hub" or "hosts"',
}
_UNSHOWABLE = re.compile(r"[\x00\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""NUL, half a character, and those that reorder text, so that a consent would read as something else."""


def read_manifest(content: bytes, files: Mapping[str, bool]) -> Manifest:
    if len(content) > MAX_MANIFEST:
        raise BadPlugin(f"{MANIFEST} is larger than the limit of {MAX_MANIFEST >> 10} KiB.")
    try:
        values = _plain(_parse(content), ())
        if isinstance(values, dict):
            values.pop("$schema", None)
        manifest = convert(values, Manifest)
        check_manifest(manifest, files)
    except BadEntry as bad:
        problem = FORMS.get(tuple(bad.keys)) or str(bad).replace("no such setting", "no such field")
        raise BadPlugin(f"{MANIFEST}: {BadEntry(bad.keys, problem).explain()}") from None
    return manifest


def _parse(content: bytes) -> object:
    """An object comes as a tuple of its pairs, so that a key which is there twice can be seen."""
    try:
        return json.loads(content, object_pairs_hook=tuple, parse_int=_integer)
    except UnicodeDecodeError as error:
        _refuse(error.object.count(b"\n", 0, error.start) + 1, "this is not UTF-8. Save the file as UTF-8.")
    except json.JSONDecodeError as error:
        before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
        if not (before or rest):
            _refuse(1, "the file is empty.")
        if rest.startswith(("//", "/*", "#")):
            _refuse(error.lineno, "JSON has no comments.")
        if re.match(r",\s*[]}]", before[-1:] + rest):
            _refuse(before.count("\n") + 1, "JSON has no comma after the last entry.")
        _refuse(error.lineno, f"{error.msg} (column {error.colno}){hint_for(rest)}.")
    except RecursionError:
        raise BadEntry((), "it is nested too deeply") from None


def _integer(digits: str) -> float:
    return int(digits) if abs(float(digits)) < MAX_INTEGER else math.inf


def _refuse(line: int, problem: str) -> NoReturn:
    raise BadPlugin(f"{MANIFEST}, line {line}: {problem}") from None


def _plain(value: object, keys: Keys) -> Any:
    """Refuse what JSON allows but could not be stored, sent or shown."""
    if len(keys) > MAX_DEPTH:
        raise BadEntry(keys, "it is nested too deeply")
    match value:
        case tuple():
            for key, count in Counter(_plain(key, keys) for key, _ in value).items():
                if count > 1:
                    raise BadEntry([*keys, key], "it is given twice")
            return {key: _plain(each, [*keys, key]) for key, each in value}
        case list():
            return [_plain(each, [*keys, index]) for index, each in enumerate(value)]
        case float() if not math.isfinite(value):
            raise BadEntry(keys, "this number is out of range")
        case str() if found := _UNSHOWABLE.search(value):
            raise BadEntry(keys, f"the character U+{ord(found[0]):04X} is not allowed")
    return value
