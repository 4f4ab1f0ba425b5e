"""Runs the conformance suite on every harness that we have the agent of.

All run on a remote host, whose path includes the local one. Only the link differs, and it knows nothing of harnesses,
so two quick ones run on the hub's own host too.

Select with ``-k "codex and remote and steers"``.
"""

from contextlib import ExitStack, contextmanager
from functools import lru_cache

import pytest
from msgspec.structs import replace

from tests.model.server import ScriptedModel
from tests.support.agents import LATEST, PACKAGES, agent_environment, installed_version
from tests.support.fleet import Fleet
from tests.support.host import Host
from tests.support.schemas.tap import check_sent, tapped
from tests.support.subject import ApiSubject
from wrappers.conformance import CHECKS, Nonconformity, Trial
from wrappers.registry import harnesses
from wrappers.timeline.facts import Capabilities

HARNESSES = dict(harnesses({}))
if LATEST:
    HARNESSES |= {id: replace(HARNESSES[id], tested_version=installed_version(id)) for id in PACKAGES}
HAS_MODEL = {"demo": False, "claude": True, "codex": True, "opencode": True, "gemini": True}
PLACES = {"remote": HAS_MODEL, "local": ("demo", "claude")}
CASES = [
    pytest.param(id, where, check, id=f"{id}-{where}-{check.name}", marks=pytest.mark.xdist_group(f"{id}-{where}"))
    for where, ids in PLACES.items()
    for id in ids
    for check in CHECKS
    if check.applies(HARNESSES[id], HAS_MODEL[id])
]


@contextmanager
def trial_of(harness, folder, where="local"):
    with ScriptedModel() as model, ExitStack() as stack:
        hub = stack.enter_context(Fleet(folder)).hub if where == "remote" else None
        host = tapped(Host(folder, agent_environment(folder / "home", model.port), where))
        with ApiSubject.running(harness, host, model if HAS_MODEL[harness.id] else None, hub) as subject:
            yield Trial(subject)


@pytest.fixture(scope="module")
def trial_for(tmp_path_factory):
    """Keeps one harness's host and session from check to check, until another harness is wanted."""
    with ExitStack() as running:

        @lru_cache(maxsize=1)
        def trial_for(id, where):
            running.close()
            return running.enter_context(trial_of(HARNESSES[id], tmp_path_factory.mktemp(id), where))

        yield trial_for


@pytest.mark.parametrize(("id", "where", "check"), CASES)
def test_conforms(trial_for, id, where, check):
    trial = trial_for(id, where)
    check.run(trial)
    check_sent(trial.subject.host)


def test_every_harness_that_claims_a_tested_version_is_run():
    assert {id for id, harness in HARNESSES.items() if harness.tested_version} <= set(HAS_MODEL)


def test_every_capability_has_a_check():
    assert {name for check in CHECKS for name in check.needs} == set(Capabilities.__struct_fields__)


def test_a_capability_that_is_only_claimed_fails(tmp_path):
    demo = HARNESSES["demo"]
    boastful = replace(demo, capabilities=replace(demo.capabilities, usage=True))
    [check] = [check for check in CHECKS if "usage" in check.needs]
    with trial_of(boastful, tmp_path) as trial, pytest.raises(Nonconformity, match="input and output tokens"):
        check.run(trial)
