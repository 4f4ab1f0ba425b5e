"""The manifest's JSON Schema, which ``outrider plugin schema`` prints."""

from typing import Any

import msgspec

from wrappers.plugin.manifest import Manifest


def manifest_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Manifest)}
