"""Codex's permission rules: some keys of each layer of its configuration, and the ``rules`` folder beside each."""

import ast
import json
import shlex
from base64 import b64decode
from collections.abc import Iterator
from posixpath import dirname
from typing import Any

from wrappers.codex.state import CodexState
from wrappers.jsonrpc import RpcWrapper
from wrappers.rules import Rule, rule
from wrappers.timeline.untrusted import only_text
from wrappers.wrapper import Json

KEYS = (
    "approval_policy",
    "approvals_reviewer",
    "sandbox_mode",
    "sandbox_workspace_write.writable_roots",
    "sandbox_workspace_write.network_access",
    "default_permissions",
)
PROFILE_KEYS = ("extends", "filesystem", "network.enabled", "network.domains")
ACTIONS = {"allow": "allow", "prompt": "ask", "forbidden": "deny", "deny": "deny"}
STEPS = ("config/read", "fs/readDirectory", "fs/readFile")


class RuleReader(RpcWrapper[CodexState]):
    """Reads one path at a time, since a result does not name its path."""

    def read_rules(self) -> None:
        if not any(method in STEPS for method in self.state.calls.values()):
            self.state.rules, self.state.rule_paths = [], []
            self.call("config/read", {"cwd": self.start.cwd, "includeLayers": True})

    def rules_read(self, method: str, result: Json) -> None:
        state = self.state
        if method == "config/read":
            for layer in (layer for layer in result.get("layers") or () if not layer.get("disabledReason")):
                name = layer["name"]
                state.rules += _settings(name["type"], layer["config"])
                folder = name.get("dotCodexFolder") or dirname(name.get("file", ""))
                if folder and all(path != f"{folder}/rules" for _, path in state.rule_paths):
                    state.rule_paths.append((only_text(name["type"]), f"{folder}/rules"))
        elif method == "fs/readDirectory":
            layer, folder = state.rule_paths.pop(0)
            names = sorted(entry["fileName"] for entry in result["entries"])
            state.rule_paths[:0] = [(layer, f"{folder}/{name}") for name in names if name.endswith(".rules")]
        else:
            layer, path = state.rule_paths.pop(0)
            state.rules += rules_in_file(layer, path, b64decode(result["dataBase64"]))
        self._read_next()

    def rules_unread(self, method: str, message: str) -> None:
        if method == "config/read":
            self.rules = "It could not read its configuration."  # its own words may quote a line of that
            return
        layer, path = self.state.rule_paths.pop(0)
        if method == "fs/readFile":  # a folder need not exist
            self.state.rules.append(rule(layer, "setting", f"{path} could not be read: {message}"))
        self._read_next()

    def _read_next(self) -> None:
        if self.state.rule_paths:
            _, path = self.state.rule_paths[0]
            self.call("fs/readFile" if path.endswith(".rules") else "fs/readDirectory", {"path": path})
            return
        if policy := self.state.choices.get("approvalPolicy"):
            self.state.rules.append(rule("outrider", "setting", f'approval_policy = "{policy}"'))
        if policy := self.timeline.state.settings.chosen.get("mode"):
            self.state.rules.insert(0, rule("session", "setting", f'approval_policy = "{policy}"'))
        self.rules, self.state.rules = self.state.rules, []


def _settings(layer: str, config: Json) -> Iterator[Rule]:
    profiles = [
        ("permissions", name, *key.split(".")) for name in config.get("permissions", ()) for key in PROFILE_KEYS
    ]
    for path in (*(key.split(".") for key in KEYS), *profiles):
        value: Any = config
        for part in path:
            value = value.get(part) if isinstance(value, dict) else None
        if value is not None:
            yield rule(layer, "setting", f"{'.'.join(path)} = {json.dumps(value, ensure_ascii=False)}")


def rules_in_file(layer: str, path: str, source: bytes) -> list[Rule]:
    """The file is Starlark, whose syntax is Python's. It is parsed, and never run."""
    unread = rule(layer, "setting", f"{path} has more than plain rules, which is not shown")
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [unread]
    return list(dict.fromkeys(_plain_rule(layer, statement) or unread for statement in statements))


def _plain_rule(layer: str, statement: ast.stmt) -> Rule | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("prefix_rule" | "network_rule"), [], keywords)):
            try:
                given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in keywords}
                words = given.get("pattern") or [f"{given['protocol']}://{given['host']}"]
                text = " ".join(shlex.quote(word) if isinstance(word, str) else "|".join(word) for word in words)
                return rule(layer, ACTIONS[given.get("decision", "allow")], text)
            except (ValueError, KeyError, TypeError):
                return None
    return None
