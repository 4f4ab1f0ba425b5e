"""What may be shown of a message, once a person has asked for its contents."""

import re
from functools import cache
from itertools import islice
from typing import Any, get_type_hints

from msgspec import Struct

from bus.messages import SECRET

HIDDEN = "[hidden]"
MAX_TEXT, MAX_ENTRIES = 1_000, 20
_SOUNDS_SECRET = re.compile(
    r"secret|token(?!s)|passw|passphrase|credential|cookie|auth(?!or$)|login|invit|ticket|environ|(^|[_-]|api)keys?$",
    re.IGNORECASE,
)


def redact(value: object) -> Any:
    """Return a short copy of a value as JSON types, with its secrets left out.

    Left out are bytes, fields typed ``Secret[...]``, fields and keys whose names sound secret, and any other type than
    those of JSON and structs. So a new message is safe unless it has a secret as text under a harmless name.
    """
    match value:
        case None | bool() | int() | float():
            return value
        case str():
            return value if len(value) <= MAX_TEXT else f"{value[:MAX_TEXT]}… [{len(value)} characters]"
        case bytes():
            return f"[{len(value)} bytes]"
        case Struct():
            secret = _secret_fields(type(value))
            return {
                name: HIDDEN if name in secret else redact(getattr(value, name)) for name in value.__struct_fields__
            }
        case dict():
            first = ((str(name), each) for name, each in islice(value.items(), MAX_ENTRIES))
            shown = {redact(name): HIDDEN if _SOUNDS_SECRET.search(name) else redact(each) for name, each in first}
            return shown | dict.fromkeys(_rest(len(value)))
        case list() | tuple():
            return [*map(redact, value[:MAX_ENTRIES]), *_rest(len(value))]
    return HIDDEN


def _rest(entries: int) -> list[str]:
    return [f"[{entries - MAX_ENTRIES} more]"] if entries > MAX_ENTRIES else []


@cache
def _secret_fields(kind: type) -> frozenset[str]:
    hints = get_type_hints(kind, include_extras=True)
    return frozenset(name for name, hint in hints.items() if _is_marked(hint) or _SOUNDS_SECRET.search(name))


def _is_marked(hint: object) -> bool:
    """Also inside a union or a container, as in ``Secret[str] | None``."""
    return SECRET in getattr(hint, "__metadata__", ()) or any(map(_is_marked, getattr(hint, "__args__", ())))
