"""An elicitation's form as questions, and their answers as the form's values."""

import math
from typing import Any

from wrappers.timeline.items import Answer, Option, Question
from wrappers.wrapper import InvalidAnswer, Json

_NUMBERS = {"integer": int, "number": float}


def questions_of(message: str, fields: dict[str, Json], required: list[str]) -> tuple[Question, ...]:
    return tuple(
        Question(
            id=name,
            text=field.get("description") or (message if len(fields) == 1 else field.get("title") or name),
            header=field.get("title") or "",
            options=tuple(Option(label) for label in _values_by_label(field)),
            multiple=field["type"] == "array",
            free_text=not _values_by_label(field),
            optional=name not in required,
        )
        for name, field in fields.items()
    )


def filled(fields: dict[str, Json], answer: Answer) -> Json:
    content = {}
    for name, field in fields.items():
        if values := [_value(field.get("title") or name, field, given) for given in answer.answers.get(name, ())]:
            content[name] = values if field["type"] == "array" else values[0]
    return content


def _values_by_label(field: Json) -> Json:
    if field["type"] == "boolean":
        return {"Yes": True, "No": False}
    choice = field.get("items") or field
    if titled := choice.get("oneOf") or choice.get("anyOf"):
        return {option["title"]: option["const"] for option in titled}
    values = choice.get("enum") or ()
    return dict(zip(choice.get("enumNames") or values, values, strict=True))


def _value(name: str, field: Json, given: str) -> Any:
    if values := _values_by_label(field):
        if given not in values:
            raise InvalidAnswer(f"{name} must be one of: {', '.join(values)}.")
        return values[given]
    if field["type"] not in _NUMBERS:
        if len(given) < (shortest := field.get("minLength") or 0):
            raise InvalidAnswer(f"{name} must have at least {shortest} characters.")
        if (longest := field.get("maxLength")) is not None and len(given) > longest:
            raise InvalidAnswer(f"{name} must have at most {longest} characters.")
        return given
    try:
        number = _NUMBERS[field["type"]](given)
        finite = math.isfinite(number)
    except (ValueError, OverflowError):
        finite = False
    if not finite:
        raise InvalidAnswer(f"{name} must be a {'whole ' if field['type'] == 'integer' else ''}number.")
    if (least := field.get("minimum")) is not None and number < least:
        raise InvalidAnswer(f"{name} must be at least {least}.")
    if (most := field.get("maximum")) is not None and number > most:
        raise InvalidAnswer(f"{name} must be at most {most}.")
    return number
