"""What a session keeps of the runs that it has started."""

from msgspec import Struct


class Delegating(Struct):
    owed: dict[str, int] = {}  # the card of each run whose result it has yet to get
    stops: int = 0  # a run that was started before the latest is cancelled, whenever its owner learns of that
