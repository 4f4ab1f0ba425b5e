"""Agents ignore a field that they do not know, and their schemas mostly allow one. These checks do not."""

import re
from urllib.parse import unquote

import jsonschema

DEPRECATED = re.compile(r"@?deprecated\b", re.IGNORECASE)
PLAIN = {"string": "text", "integer": 1, "number": 1, "boolean": True, "array": [], "object": {}, "null": None}


class Mismatch(AssertionError):
    """A message is not as the schema describes it."""


class Document:
    """Schemas that refer to each other, by the last part of ``$ref``."""

    def __init__(self, definitions):
        self.definitions = definitions
        self._closed = {name: closed(schema) for name, schema in definitions.items()}

    def check(self, schema, value):
        validator = jsonschema.Draft7Validator({"allOf": [closed(schema)], "definitions": self._closed})
        if error := jsonschema.exceptions.best_match(validator.iter_errors(value)):
            raise Mismatch(f"{error.json_path}: {error.message[:300]}, in {str(value)[:1000]}")

    def resolved(self, schema):
        return self.resolved(self.definitions[_name(schema["$ref"])]) if "$ref" in schema else schema

    def least_of_each(self, schema):
        """Return ``least`` of each variant of a union."""
        parts = _union(self.resolved(schema))
        return [each for part in parts for each in self.least_of_each(part)] or [self.least(schema)]

    def least(self, schema, **given):
        """Return a value that has only what a schema requires. Fields with a ``given`` name take that value."""
        schema = {} if schema is True else self.resolved(schema)
        if "const" in schema or "enum" in schema:
            return schema.get("enum", [schema.get("const")])[0]
        variants = _union(schema) or schema.get("allOf")
        if fields := schema.get("properties"):
            own = {name: given.get(name) or self.least(fields[name], **given) for name in schema.get("required", ())}
            return own | (self.least(variants[0], **given) if variants else {})
        if variants:
            return self.least(variants[0], **given)
        kind = schema.get("type", "object")
        return PLAIN[kind] if isinstance(kind, str) else None


def closed(schema):
    """Return a schema that also refuses deprecated fields, and unknown ones where it lists fields and says no more."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return {"$ref": f"#/definitions/{schema['$ref'].rpartition('/')[2]}"}
    if "properties" in schema and _union(schema):  # the shared fields belong to each variant
        shared, required = schema["properties"], schema.get("required", [])
        return {
            "anyOf": [
                closed({"properties": shared | each["properties"], "required": required + each.get("required", [])})
                for each in _union(schema)
            ]
        }
    strict = {key: closed(value) for key, value in schema.items() if key not in ("properties", "definitions")}
    if "properties" in schema:
        strict["properties"] = {
            name: not _is_deprecated(each) and closed(each) for name, each in schema["properties"].items()
        }
        strict.setdefault("additionalProperties", False)
    return strict


def check_model(model, value):
    """A package's pydantic models drop or mend what is wrong, so all of the value must survive a round trip."""
    try:
        kept = model.model_validate(value).model_dump(mode="json", by_alias=True, exclude_unset=True)
    except ValueError as error:
        raise Mismatch(str(error)) from None
    if kept != value:
        raise Mismatch(f"{model.__name__} reads {value} as {kept}")


def known(table, name):
    if name not in table:
        raise Mismatch(f"The schema has no {name}")
    return table[name]


def _is_deprecated(field):
    return isinstance(field, dict) and bool(field.get("deprecated") or DEPRECATED.match(field.get("description", "")))


def _union(schema):
    return schema.get("oneOf") or schema.get("anyOf") or []


def _name(reference):
    return unquote(reference.rpartition("/")[2])
