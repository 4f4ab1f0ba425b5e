"""A few seeded inputs for each target, without atheris, so that the targets keep up with the product."""

from random import Random

import pytest

from tests.fuzz.mutation import spliced
from tests.fuzz.recording import record_all
from tests.fuzz.target import cpu_limit
from tests.fuzz.targets import AGENTS, TARGETS, make_target

INPUTS = 30
UNSEEDED = set(AGENTS) - {"demo"}
"""No two runs of a real agent give the same records, so damage to them would differ too. They are replayed whole."""


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    record_all(folder := tmp_path_factory.mktemp("seeds"), thorough=False)
    return folder


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_holds(name, seeds):
    target, random = make_target(name, seeds), Random(name)
    count = 0 if name.removesuffix("-store") in UNSEEDED else INPUTS
    for data in (*target.seeds, *(spliced(target.seeds, random) for _ in range(count))):
        with cpu_limit():
            target.check(data)
