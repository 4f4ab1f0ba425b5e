"""Schemathesis on every operation of the OpenAPI document. `make fuzz-api` runs this file, inside sandbox.py."""

import os
from collections import Counter

import pytest
import schemathesis
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from gateway.openapi import document
from gateway.routing import STATUS_OF
from tests.api_fuzz.sandbox import openings
from tests.api_fuzz.scene import Scene
from tests.api_fuzz.steering import Steering
from tests.support.fleet import Fleet
from tests.support.waiting import PATIENCE

if found := openings():
    pytest.exit(f"Use `make fuzz-api`. Generated requests could reach {', '.join(found)}.", 1)

CHECKS = [
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]
CONFIG = {
    "seed": int(os.environ["SEED"]),
    "generation": {"max-examples": 50, "with-security-parameters": False, "database": "none"},
    "phases": {"coverage": {"unexpected-methods": []}},
    "checks": {"negative_data_rejection": {"expected-statuses": ["4xx"]}},
}

schema = schemathesis.openapi.from_dict(document(), config=schemathesis.Config.from_dict(CONFIG))


class Trial:
    """The requests of one operation. Faults are collected, since a request changes the host and cannot be shrunk."""

    def __init__(self, scene):
        self.scene = scene
        self.steering = Steering(scene)
        self.statuses = Counter()
        self.faults = {}

    def send(self, case):
        hub, operation = self.scene.hub, case.operation.definition.raw["operationId"]
        self.steering.steer(operation, case)
        token = hub.post("/logins", name="leaving")["secret"] if operation == "logout" else hub.token
        response = case.call(base_url=hub.url, headers={"authorization": f"Bearer {token}"}, timeout=PATIENCE)
        self.statuses[response.status_code] += 1
        for fault in _faults(case, response):
            shown = [fault, response.request.url, response.request.body, (response.status_code, response.content)]
            self.faults.setdefault(fault[:60], "\n  ".join(str(each)[:500] for each in shown))


def _faults(case, response):
    try:
        case.validate_response(response, checks=CHECKS)
    except FailureGroup as group:
        yield from (f"{failure.title}: {failure.message}" for failure in group.exceptions)
    if response.status_code >= 400:
        problem = response.json()
        if response.status_code >= 500:
            yield f"Server error: {problem['reason']}"
        if response.status_code != STATUS_OF.get(problem["code"], 409) or not problem["reason"].strip():
            yield "A refusal lacks its status or its reason"


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("fleet")) as fleet:
        yield (scene := Scene(fleet))
        scene.check_that_it_serves()


@pytest.fixture
def trial(scene, request):
    read = [len(host.log.read_text()) for host in scene.hosts]
    restarts = {actor["address"]: actor["restarts"] for actor in scene.actors()}
    yield (trial := Trial(scene))
    print(f"\n{request.node.name} {dict(trial.statuses)}")
    faults = list(trial.faults.values())
    logs = [host.log.read_text()[start:] for host, start in zip(scene.hosts, read, strict=True)]
    faults += [f"A traceback in the log: {log[-1500:]}" for log in logs if "Traceback" in log]
    faults += [
        f"{actor['address']} restarted: {actor['last_failure']}"
        for actor in scene.actors()
        if actor["restarts"] > restarts.get(actor["address"], 0) and actor["address"] not in scene.names["address"]
    ]
    if trial.statuses[200] and "[GET " not in request.node.name:
        scene.renew()
    if faults:
        print("FAULT", "\nFAULT ".join(faults))
        pytest.fail("\n\n".join(faults), pytrace=False)


@schema.parametrize()
def test_operation(case, trial):
    trial.send(case)
