"""A short chaos run passes, and each clause of its checker fails on a planted loss."""

import re
import subprocess
import sys

import msgspec
import pytest

from tests.chaos.checker import answered, showings, tokens_in, violations
from tests.chaos.evidence import Evidence, Prompt
from tests.chaos.rig import ROOT

pytestmark = pytest.mark.xdist_group("chaos")


def chaos(folder, *options):
    command = [sys.executable, "-m", "tests.chaos", "--folder", folder, *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chaos")
    done = chaos(folder, "--seed=1", "--faults=12")
    assert done.returncode == 0, done.stdout + done.stderr
    return (folder / "evidence.json").read_bytes()


class Scene:
    """The evidence of the run, and an answered prompt in it of which the plants can make a victim."""

    def __init__(self, saved):
        self.evidence = evidence = msgspec.json.decode(saved, type=Evidence)
        plain = (name for name, prompt in evidence.prompts.items() if prompt.session and not prompt.steer)
        self.name = next(filter(answered(evidence).__contains__, plain))
        [(self.session, self.prompt, self.turn)] = showings(evidence)[self.name]
        self.items = evidence.timelines[self.session]
        self.answer = next(item for item in self.items if f"{self.name}a.1" in tokens_in([item]))
        self.view = next(view for view in evidence.views if view.session == self.session and not view.whole)
        self.charge = next(charge for charge in evidence.charges if charge.prompt == self.name)
        self.row = next(row for row in evidence.rows if row["input"] == self.charge.counts[0])

    def say(self, *numbers):
        """Put these in the place of the tokens 0 and 1."""
        rest = tokens_in([self.answer])[2:]
        self.answer["text"] = " ".join([*(f"{self.name}a.{number}" for number in numbers), *rest])

    def spare(self):
        self.evidence.blows.clear()
        return self

    def lose_a_result(self):
        self.evidence.sessions[self.session]["notifications"] = None
        self.evidence.runs["r0"] = {"parent": self.session, "state": "completed", "delivered": "notification"}

    def run_out_of_order(self):
        self.evidence.prompts |= {"p8888": Prompt(self.session, 2), "p9999": Prompt(self.session, 1)}
        self.items[:] = [self.prompt | {"prompt_id": name} for name in ("p8888", "p9999")]


PLANTS = {
    "prompts: .* reached an agent 0 times": lambda s: s.evidence.heard.remove(s.name),
    "prompts: .* reached an agent 2 times": lambda s: s.evidence.heard.append(s.name),
    "prompts: .* reached an agent 1 times, .*not_sent": lambda s: s.prompt.update(delivery="not_sent"),
    r"prompts: .* acknowledged .* shown in \[\]": lambda s: s.items.remove(s.prompt),
    "prompts: .* was refused": lambda s: setattr(s.evidence.prompts[s.name], "refused", True),
    "prompts: .* is unknown .* nothing was done": lambda s: s.spare().prompt.update(delivery="unknown"),
    "order:": Scene.run_out_of_order,
    r"tokens: .* holds \['\w+\.2'.* where \['\w+\.1'": lambda s: s.say(0),
    r"tokens: .* holds \['\w+\.0'.* where \['\w+\.2'": lambda s: s.say(0, 1, 0, 1),
    r"tokens: .* holds \['\w+\.1'.* where \['\w+\.0'": lambda s: s.say(1, 0),
    "clients: .* holds": lambda s: s.view.items.pop(),
    "clients: .* as running": lambda s: setattr(s.view, "state", "running"),
    "live_tokens:": lambda s: s.view.shown.append([f"{s.name}a.0", f"{s.name}a.2"]),
    "closure: .* has not come to rest": lambda s: s.evidence.sessions[s.session].update(requests=[7]),
    "closure: .* has an open item": lambda s: s.answer.update(status="open"),
    "closure: the turn .* has no end": lambda s: s.items.append(s.prompt),
    "closure: the run r0 is not finished": lambda s: s.evidence.delegated.append("r0"),
    "closure: the hosts' lists": lambda s: setattr(s.evidence, "restless", True),
    "survival: the result of r0": Scene.lose_a_result,
    "survival: the run r0 .* cards": Scene.lose_a_result,
    "survival: .* cut short": lambda s: s.spare().turn.update(outcome="interrupted"),
    "ledger: the ledger lacks": lambda s: s.evidence.rows.remove(s.row),
    "ledger: .* more than were billed": lambda s: s.evidence.rows.append(s.row),
    "ledger: .* add up": lambda s: s.evidence.total.update(output=0),
    "processes:": lambda s: s.evidence.strays.append("sleep infinity"),
}


@pytest.mark.parametrize("complaint", PLANTS)
def test_the_checker_finds_a_loss_that_is_planted_in_the_evidence(saved, complaint):
    scene = Scene(saved)
    assert violations(scene.evidence) == []
    PLANTS[complaint](scene)
    assert any(re.match(complaint, wrong) for wrong in violations(scene.evidence)), violations(scene.evidence)


def test_hosts_that_lose_a_spool_line_fail_the_run(tmp_path):
    done = chaos(tmp_path, "--seed=7", "--faults=0", "--plant")
    assert done.returncode == 1, done.stdout + done.stderr
    assert "FAILED with seed 7" in done.stdout
    assert re.search(r"live_tokens: .* holds \['p\d+a\.2'.* where \['p\d+a\.1'", done.stdout), done.stdout
