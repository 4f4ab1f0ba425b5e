"""The rows of docs/limits.md, and the checks that hold the product to each. A check takes its value from the row."""

import re
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

TREE = Path(__file__).parents[2]
UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "minutes": 60, "days": 86_400}


class Row(NamedTuple):
    name: str
    value: str
    past_it: str

    @property
    def amount(self):
        """In bytes or seconds. None for a setting."""
        number, unit = re.match(r"([\d,]*) ?(\w*)", self.value).groups()
        return int(number.replace(",", "")) * UNITS.get(unit, 1) if number else None

    @property
    def code(self):
        return (found := re.match(r"`(\w+)`(;|$)", self.past_it)) and found[1]


def rows():
    text = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", (TREE / "docs/limits.md").read_text())
    return [Row(*cells) for cells in re.findall(r"^\| ([^*].*) \| (.*) \| (.*) \|$", text, re.MULTILINE)[1:]]


class Check(NamedTuple):
    """``constant`` must equal the row's value. Where that is costly to reach, it is ``shrunk`` for the check."""

    run: Callable
    constant: str | None
    shrunk: int | None


CHECKS: dict[str, Check] = {}


def limit(name, constant=None, shrunk=None):
    """For a function of the rig and the most that must fit."""

    def register(run):
        assert name not in CHECKS
        CHECKS[name] = Check(run, constant, shrunk)

    return register


def size(*row, **options):
    """For a function that brings something of a size, which must be refused just above the limit."""
    return lambda bring: limit(*row, **options)(lambda rig, most: rig.refuses_past(most, lambda n: bring(rig, n)))


def count(*row, **options):
    """For a function that adds the Nth of something."""

    def check(add, rig, most):
        for number in range(1, most):
            add(rig, number)
        rig.refuses_past(most, lambda number: add(rig, number))

    return lambda add: limit(*row, **options)(lambda rig, most: check(add, rig, most))


def fits(*row, **options):
    """For a function that says whether so much stayed whole, where more is cut or dropped and not refused."""

    def check(is_whole, rig, most):
        assert is_whole(rig, most)
        assert not is_whole(rig, most + 1)

    return lambda is_whole: limit(*row, **options)(lambda rig, most: check(is_whole, rig, most))


def elsewhere(name, constant, file, test):
    """For a limit that a test of its own feature crosses."""

    @limit(name, constant)
    def check(rig, most):
        assert test in (TREE / file).read_text()


def value_of(constant):
    """It is a dotted name, or FILE:NAME in the page's source."""
    file, _, name = constant.partition(":")
    if not name:
        return resolve_name(constant)
    return eval(re.search(rf"const {name} = ([\d_* ]+);", (TREE / "frontend/web/src" / file).read_text())[1])
