"""The OpenAPI document, made from the routes' types. ``python -m gateway.openapi`` prints it."""

import inspect
import re
import sys
from functools import cache
from typing import Any

import msgspec
from starlette.responses import Response

from gateway.routes import import_all
from gateway.routing import ENDPOINTS, PATH_DIGITS, Endpoint
from gateway.shapes import ClientFrame, Problem, ServerFrame
from gateway.tapping import TapFrame
from gateway.version import PREFIX, VERSION

Json = dict[str, Any]

PATH_INTEGER = {"type": "integer", "minimum": 0, "maximum": 10**PATH_DIGITS - 1}


@cache
def document() -> Json:
    import_all()
    endpoints = sorted(ENDPOINTS, key=lambda endpoint: endpoint.function.__module__)
    roles = ("body", "query", "return")
    used = (endpoint.types[role] for endpoint in endpoints for role in roles if role in endpoint.types)
    types = [Problem, ClientFrame, ServerFrame, TapFrame, *(kind for kind in used if kind is not Response)]
    listed, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, listed, strict=True))
    paths: dict[str, Json] = {}
    for endpoint in endpoints:
        operations = paths.setdefault(re.sub(r":\w+", "", endpoint.path), {})
        operations[endpoint.method.lower()] = _operation(endpoint, schemas, components)
    for query in {endpoint.types["query"] for endpoint in endpoints if "query" in endpoint.types}:
        del components[query.__name__]
    components |= {"ClientFrame": schemas[ClientFrame], "ServerFrame": schemas[ServerFrame]}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Outrider",
            "version": VERSION,
            "description": f"The WebSocket at {PREFIX}/ws takes ClientFrame and sends ServerFrame, as JSON.",
        },
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(endpoint: Endpoint, schemas: dict[Any, Json], components: Json) -> Json:
    def content(kind: Any) -> Json:
        return {"content": {"*/*": {}} if kind is Response else {"application/json": {"schema": schemas[kind]}}}

    types = endpoint.types
    parameters = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": PATH_INTEGER if types[name] is int else {"type": "string"},
        }
        for name in endpoint.path_parameters
    ]
    if "query" in types:
        query = components[types["query"].__name__]
        for name, schema in query["properties"].items():
            parameters.append({"name": name, "in": "query", "required": name in query["required"], "schema": schema})
    return {
        "operationId": endpoint.function.__name__,
        "summary": inspect.getdoc(endpoint.function),
        "parameters": parameters,
        **(
            {"requestBody": {"required": _needs_body(types["body"]), **content(types["body"])}}
            if "body" in types
            else {}
        ),
        **({"security": []} if endpoint.access == "public" else {}),
        "responses": {
            "200": {"description": "Done", **content(types["return"])},
            "default": {"description": "Refused", **content(Problem)},
        },
    }


def _needs_body(kind: Any) -> bool:
    """A request without a body is read as ``{}``."""
    try:
        msgspec.convert({}, kind)
    except msgspec.ValidationError:
        return True
    return False


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(document())) + b"\n")
