"""OpenCode's HTTP side and configuration, as its OpenAPI document describes them."""

import json
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.agents import MODULES, agent_environment, installed_version
from tests.support.schemas.strict import Document, Mismatch, known

JSON = "application/json"


class Protocol(Document):
    def __init__(self, openapi):
        super().__init__(openapi["components"]["schemas"])
        self.paths = dict(sorted(openapi["paths"].items(), key=lambda path: path[0].count("{")))  # literal ones first

    def operation(self, method, path):
        """Return it with the values in its path."""
        for template, operations in self.paths.items():
            if found := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template), urlsplit(path).path):
                return known(operations, method.lower()), {name: unquote(found[name]) for name in found.groupdict()}
        raise Mismatch(f"The schema has no {path}")

    def answer_to(self, method, path):
        return self.operation(method, path)[0]["responses"]["200"]["content"][JSON]["schema"]


@cache
def protocol():
    """Printing it takes seconds, so it is kept beside the installed agent."""
    kept = MODULES / ".cache" / f"opencode-{installed_version('opencode')}.openapi.json"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
            environment, printed = agent_environment(Path(scratch, "home"), 0), Path(scratch, "openapi.json")
            with printed.open("w") as file:
                subprocess.run(["opencode", "generate"], env=environment, cwd=scratch, stdout=file, check=True)
            printed.rename(kept)
    return Protocol(json.loads(kept.read_text()))


def check(method, path, body=None):
    opencode = protocol()
    operation, in_path = opencode.operation(method, path)
    if operation.get("deprecated"):
        raise Mismatch(f"{method} {path} is deprecated")
    in_query = {name: int(value) if value.isdecimal() else value for name, value in parse_qsl(urlsplit(path).query)}
    parameters = operation.get("parameters", ())
    required = [each["name"] for each in parameters if each.get("required")]
    opencode.check(
        {"properties": {each["name"]: each["schema"] for each in parameters}, "required": required}, in_path | in_query
    )
    takes = operation.get("requestBody")
    opencode.check(takes["content"][JSON]["schema"] if takes else {"type": "null"}, body)
