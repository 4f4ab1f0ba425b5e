"""An MCP server's form, a flat JSON schema, as questions; and the answers as its content."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from wrappers.timeline.items import Option, Question
from wrappers.wrapper import InvalidAnswer, Json


def questions_of(schema: Json) -> tuple[Question, ...]:
    return tuple(
        Question(
            name,
            field.get("description") or field.get("title") or name,
            field.get("title") or "",
            tuple(map(Option, _choices(field))),
            multiple=field["type"] == "array",
            free_text=not _choices(field),
            optional=name not in (schema.get("required") or ()),
        )
        for name, field in schema["properties"].items()
    )


def content_of(schema: Json, answers: Mapping[str, Sequence[str]]) -> Json:
    content = {}
    for name, field in schema["properties"].items():
        if values := [_value(name, field, answer) for answer in answers.get(name, ())]:
            content[name] = values if field["type"] == "array" else values[0]
    return content


def _choices(field: Json) -> Json:
    """Return the values that a field is limited to, by label."""
    if field["type"] == "boolean":
        return {"Yes": True, "No": False}
    source = field.get("items", field)
    if titled := source.get("oneOf") or source.get("anyOf"):
        return {choice["title"]: choice["const"] for choice in titled}
    values = source.get("enum", ())
    return dict(zip(source.get("enumNames") or values, values, strict=False))


def _value(name: str, field: Json, answer: str) -> Any:
    if choices := _choices(field):
        if answer not in choices:
            raise InvalidAnswer(f"{name} must be one of: {', '.join(choices)}.")
        return choices[answer]
    if field["type"] == "string":
        _check_range(f"The length of {name}", len(answer), field.get("minLength"), field.get("maxLength"))
        return answer
    whole = field["type"] == "integer"
    try:
        number = int(answer) if whole else float(answer)
        finite = math.isfinite(number)
    except (ValueError, OverflowError):
        finite = False
    if not finite:
        raise InvalidAnswer(f"{name} must be a {'whole ' if whole else ''}number.")
    _check_range(name, number, field.get("minimum"), field.get("maximum"))
    return number


def _check_range(what: str, value: float, least: float | None, most: float | None) -> None:
    if least is not None and value < least:
        raise InvalidAnswer(f"{what} must be at least {least:g}.")
    if most is not None and value > most:
        raise InvalidAnswer(f"{what} must be at most {most:g}.")
