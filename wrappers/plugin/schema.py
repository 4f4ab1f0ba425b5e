"""The manifest's JSON Schema, which ``outrider plugin schema`` prints."""

from typing import Any

import msgspec

from wrappers.plugin.manifest import Manifest


def manifest_schema() -> dict[str, Any]:
    schema = msgspec.json.schema(Manifest)
    schema["$defs"]["Manifest"]["properties"]["$schema"] = {"type": "string", "description": "For your editor."}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
