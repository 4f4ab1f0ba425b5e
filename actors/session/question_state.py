"""What a session's record holds of the latest questions that came through Outrider's tool."""

import secrets

from msgspec import Struct, field

PREFIX = "question of tool "
"""Of their requests' keys."""


class Asked(Struct):
    item: int
    call: str
    answer: str = ""
    notified: bool = False  # no call waited, so the answer went as a notification
    event: str = field(default_factory=lambda: secrets.token_hex(8))  # the id of that notification
