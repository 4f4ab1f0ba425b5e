"""Brings generated requests closer to the scene, and so deeper into the host. Invalid parts stay as they are."""

import os
import random

from schemathesis.core.parameters import ParameterLocation

SHARE_OF_REAL_NAMES, SHARE_OF_SAMPLES, SHARE_OF_AWKWARD_TEXTS = 0.85, 0.7, 0.1
AWKWARD = ["a\0b", "a\nb", " ", "--help", "../..", "~nobody", "/proc/self/mem", "%s{0}", '"', "長" * 90, "a" * 4000]
AWKWARD_IN_A_PATH = ["a%00b", "a%0Ab", "%FF", "-x", "a" * 300]
A_POINT_ON_P256 = "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU"

WAITS = {"wait_for_session": "timeout", "describe_run": "wait", "read_workflow": "wait"}
OWN_NAMES = {
    "revoke_host": lambda scene: {"host": ["hub"]},  # the member is needed later
    "read_rules": lambda scene: {"session": scene.names["session"][-1:]},  # the stand-in never reports them
    "read_draft": lambda scene: {"key": scene.names["session"]},
    "edit_draft": lambda scene: {"key": scene.names["session"]},
    "read_job_log": lambda scene: {"run": [1]},
    "plugin_file": lambda scene: {
        "plugin": scene.names["plugin"][:1],
        "key": [scene.files_key],
        "path": ["outrider.js"],
    },
    "put_key": lambda scene: {"name": ["spare"]},
    "put_pool": lambda scene: {"name": ["pool"]},
    "remove_account": lambda scene: {"name": ["work"]},
    "run_plugin_operation": lambda scene: {"id": ["clear"]},
}


def samples(scene):
    """Bodies that are accepted, of the operations whose fields must agree with each other."""
    cwd, plan = scene.names["cwd"][0], {"harness": "claude", "prompt": "hello"}
    keys = {"p256dh": A_POINT_ON_P256, "auth": "A" * 22}
    return {
        "add_job": [{"plan": {"cwd": cwd, **each}} for each in (plan, {"command": "true", "schedule": {}})],
        "create_session": [{"harness": "claude", "cwd": cwd, "prompt": {"text": "hello"}}],
        "move_queued": [{"after": None}],
        "hand_off": [{"harness": "demo"}],
        "install_plugin": [scene.offered],
        "put_key": [{"key": "a-dummy-key"}],
        "put_pool": [{"accounts": ["work"]}],
        "set_budget": [{"scope": "day", "tokens": 10**9}, {"scope": "project", "target": cwd, "usd": 9}],
        "start_run": [{"spec": {"cwd": cwd, **plan}}],
        "start_workflow": [{"cwd": cwd, "plan": {"tasks": [{"key": "a", **plan}]}}],
        "subscribe": [{"endpoint": "https://localhost/push", "keys": keys}],
        "change_setting": [{"id": "mode", "value": "plan"}],
        "send_prompt": [{"text": "hello"}],
        "call_tool": [{"tool": "publish", "arguments": {"path": "src/app.txt"}}, {"tool": "task", "arguments": {}}],
        "call_as_plugin": [{"key": "k"}, {"key": "k", "value": 1}, {"text": "hello"}],
    }


class Steering:
    def __init__(self, scene):
        self._scene = scene
        self._chance = random.Random(os.environ["SEED"])

    def steer(self, operation, case):
        names = self._scene.names | OWN_NAMES.get(operation, lambda scene: {})(self._scene)
        invalid = {place for place, part in case.meta.components.items() if part.mode.is_negative}
        if ParameterLocation.PATH not in invalid:
            self._vary(case.path_parameters, names, AWKWARD_IN_A_PATH)
        if ParameterLocation.QUERY not in invalid:
            self._vary(case.query, names, AWKWARD)
        if ParameterLocation.BODY not in invalid:
            self._vary(case.body, names, AWKWARD)
            if (known := samples(self._scene).get(operation)) and self._sometimes(SHARE_OF_SAMPLES):
                case.body = self._graft(self._chance.choice(known), case.body)
        if operation in WAITS:  # or the host would rightly wait for up to an hour
            case.query[WAITS[operation]] = 0

    def _sometimes(self, share):
        return self._chance.random() < share

    def _vary(self, value, names, awkward):
        entries = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        for name, given in entries:
            if name in names and type(given) is type(names[name][0]) and self._sometimes(SHARE_OF_REAL_NAMES):
                value[name] = self._chance.choice(names[name])
            elif isinstance(given, str) and self._sometimes(SHARE_OF_AWKWARD_TEXTS):
                value[name] = self._chance.choice(awkward)
            else:
                self._vary(given, names, awkward)

    def _graft(self, sample, generated):
        """Return the sample with at most one field of what was generated, at any depth."""
        if isinstance(sample, list) and generated:
            return [self._graft(sample[0], generated[0])]
        if not (isinstance(sample, dict) and isinstance(generated, dict)):
            return generated
        name = self._chance.choice([None, *generated])
        return sample if name is None else sample | {name: self._graft(sample.get(name), generated[name])}
