"""Prints data. Whatever came from a person or an agent stays text: it cannot move the cursor or retitle a window."""

import json
import re
import sys
import time
from collections.abc import Container, Sequence
from typing import Any
from unicodedata import east_asian_width

import click

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def plain(text: str) -> str:
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return text if text.isprintable() else plain(text).replace("\n", "\\n").replace("\t", " ")


def as_json_text(value: object) -> str:
    return _escaped(json.dumps(value, ensure_ascii=False))


def _escaped(json_text: str) -> str:
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", json_text)


def moment(epoch_ms: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(epoch_ms / 1000))


def no_answer(host: str, reason: str) -> str:
    return one_line(f"{host} did not answer: {reason}")


def show(value: object, as_json: bool, text: str) -> None:
    if line := as_json_text(value) if as_json else plain(text):
        sys.stdout.write(line + "\n")


def show_encoded_json(encoded: bytes) -> None:
    """It may be megabytes, and JSON itself escapes the controls below DEL. So only the rest is searched."""
    if _CONTROLS.search(encoded.translate(None, bytes(range(0x7F))).decode()):
        encoded = _escaped(encoded.decode()).encode()
    click.echo(encoded)


def show_table(
    rows: Sequence[dict[str, Any]], as_json: bool, columns: Sequence[str], right: Container[str] = ()
) -> None:
    if as_json:
        return show(rows, True, "")
    aligned = (_align([name.upper(), *(row[name] for row in rows)], name in right) for name in columns)
    return print("\n".join(["  ".join(line).rstrip() for line in zip(*aligned, strict=True)]))


def _align(column: list[object], right: bool) -> list[str]:
    texts = ["" if value is None else str(value) for value in column]
    cells = {text: one_line(text) for text in set(texts)}  # a long column mostly repeats itself
    widest, pad = max(map(_width, cells.values())), str.rjust if right else str.ljust
    padded = {text: pad(cell, widest - _width(cell) + len(cell)) for text, cell in cells.items()}
    return [padded[text] for text in texts]


def _width(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(each) in "WF" for each in text))
