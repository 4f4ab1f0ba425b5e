"""Checks what people write in TOML files, with errors that name the file and the line."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

MAX_DEPTH = 20

Kind = TypeVar("Kind")
Keys = Sequence[str | int]
"""The way to a value: the keys of tables, and places in arrays."""

_NOT_KEYS = re.compile(r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|("(?:\\.|[^"\\\n])*"|'[^'\n]*')|#[^\n]*''', re.S)


class BadDocument(Exception):
    """Its text says where, and what to mend."""


class BadEntry(Exception):
    def __init__(self, keys: Keys, problem: str) -> None:
        super().__init__(problem)
        self.keys = keys

    def explain(self) -> str:
        way = "".join(f"[{key}]" if isinstance(key, int) else f".{key[:200]}" for key in self.keys)
        return f"{way[1:]}: {self}" if way else str(self)


class Document(Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML file: what errors call it, and its text."""

    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "Document":
        try:
            return cls(str(path), path.read_text("utf-8-sig"))
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise BadDocument(f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from None
        except OSError as error:
            raise BadDocument(f"{path} cannot be read: {error.strerror}.") from error

    def parse(self, validate: Callable[[dict[str, Any]], Kind]) -> Kind:
        import tomllib

        try:
            values = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            problem = str(error).replace("end of document", f"line {len(self.text.splitlines())}")
            raise BadDocument(f"{self.name}: {problem}{self._hint(problem)}") from None
        except RecursionError:
            raise BadDocument(f"{self.name}: a value is nested too deeply") from None
        except ValueError:
            raise BadDocument(f"{self.name}: a number has too many digits") from None
        with self.locating():
            _check_bounds(values, ())
            return validate(values)

    def _hint(self, problem: str) -> str:
        place = re.search(r"line (\d+), column (\d+)\)$", problem)
        return hint_for(self.text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :]) if place else ""

    @contextmanager
    def locating(self) -> Iterator[None]:
        try:
            yield
        except BadEntry as bad:
            raise BadDocument(f"{self.name}, line {self._line_of(bad.keys)}: {bad.explain()}") from None

    def _line_of(self, keys: Keys) -> int:
        """tomllib keeps no positions, so look for each key in turn, from where the one before it stands."""
        lines, at = _NOT_KEYS.sub(lambda found: found[1] or "\n" * found[0].count("\n"), self.text).split("\n"), 0
        for depth, key in enumerate(keys):
            if isinstance(key, str):
                as_key = re.compile(rf"""(^|[\[.{{,])\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
                at = next((n for n in range(at, len(lines)) if as_key.search(lines[n])), at)
            elif depth == 1:  # of an array of tables, whether they have headers or are inline
                opening = re.compile(r"^\s*\[\[" if "[[" in lines[at] else r"(?:^|[\[,])\s*\{(?!\{)")
                starts = [n for n in range(at, len(lines)) for _ in opening.finditer(lines[n])]
                at = starts[key] if key < len(starts) else at
        return at + 1


def hint_for(rest: str) -> str:
    """Name what a parser stumbled on, if it came with pasted text and is hard to see. ``rest`` begins there."""
    if rest.startswith("```"):
        return ". Remove the lines of backticks, which are Markdown's"
    if rest[:1].isascii() or rest[0].isalpha():
        return ""
    name = f"U+{ord(rest[0]):04X} {unicodedata.name(rest[0], '')}"
    return f". Type a plain space, quote or sign in place of {name.rstrip()}"


def _check_bounds(value: object, keys: Keys) -> None:
    """tomllib takes any depth, and any number, though TOML allows 64 bits, as the bus does."""
    if len(keys) > MAX_DEPTH:
        raise BadEntry(keys, "it is nested too deeply")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise BadEntry(keys, "this number is out of range")
    for key, each in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        _check_bounds(each, [*keys, key])


def convert(value: Any, kind: type[Kind], keys: Keys = ()) -> Kind:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        keys = [*keys, *(name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", place))]
        if unknown := re.search(r"unknown field `(.*)`", problem):
            raise BadEntry([*keys, unknown[1]], "there is no such setting") from None
        raise BadEntry(keys, problem) from None
