"""Codex's app-server, as ``codex app-server generate-json-schema`` describes it."""

import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.support.agents import agent_environment
from tests.support.schemas.strict import Document, known


class Protocol(Document):
    def __init__(self, files):
        shared = {name: each for file in files.values() for name, each in file.get("definitions", {}).items()}
        super().__init__(shared | files)

    def methods(self, union):
        return {kind["properties"]["method"]["enum"][0]: kind for kind in self.definitions[union]["oneOf"]}

    def result_of(self, union, method):
        return {"$ref": self.methods(union)[method]["properties"]["params"]["$ref"].replace("Params", "Response")}


@cache
def protocol():
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "schema")
        command = ["codex", "app-server", "generate-json-schema", "--experimental", "--out", folder]
        subprocess.run(command, env=agent_environment(home, 0), check=True, capture_output=True)
        files = (path for path in folder.rglob("*.json") if not path.name.endswith(".schemas.json"))  # the bundles
        return Protocol({path.stem: json.loads(path.read_text()) for path in files})


def check(record, asked=None):
    """A result must fit the method that was ``asked``, or else some request."""
    codex = protocol()
    if "method" in record:
        schema = known(codex.methods("ClientRequest" if "id" in record else "ClientNotification"), record["method"])
    elif "result" in record:
        methods = [asked] if asked else codex.methods("ServerRequest")
        result = {"anyOf": [codex.result_of("ServerRequest", method) for method in methods]}
        schema = {"properties": {"id": {"$ref": "RequestId"}, "result": result}, "required": ["id"]}
    else:
        schema = {"$ref": "JSONRPCError"}
    codex.check(schema, record)
    if record.get("method") == "thread/inject_items":  # its own schema leaves them open
        codex.check({"items": {"$ref": "ResponseItem"}}, record["params"]["items"])
