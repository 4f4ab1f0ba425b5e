"""What a session's record holds of the latest questions that came through Outrider's tool."""

import secrets

from msgspec import Struct, field

PREFIX = "question of tool "
"""Of their requests' keys."""


def new_event() -> str:
    return secrets.token_hex(8)


class Asked(Struct):
    item: int
    call: str
    answer: str = ""
    notified: bool = False  # no call waited, so the answer went as a notification
    event: str = field(default_factory=new_event)  # the id of that notification
    question: str = ""
    in_flight: bool = False  # a call was given the answer, and is not known to have passed it on
