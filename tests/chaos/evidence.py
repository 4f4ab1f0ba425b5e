"""All that the checker gets of one round. It is saved as JSON. Times are epoch milliseconds."""

import time
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

Json = dict[str, Any]


def now():
    return time.time() * 1000


class Prompt(Struct):
    session: str
    time: float
    steer: bool = False
    refused: bool = False  # in a way that promises that nothing has changed, and it was not sent again


class Blow(Struct):
    """Something that may cut a turn short: Stop, Close, a killed agent, or a full disk. It hits a session or a host."""

    target: str
    kind: str
    start: float
    end: float = 0


class Charge(Struct):
    prompt: str
    counts: tuple[int, ...]
    certain: bool


class View(Struct):
    """What a client holds of a session in the end, and each stretch of tokens that it has shown before."""

    client: str
    session: str
    state: str | None
    items: list[Json]
    shown: list[list[str]] = []
    whole: bool = False  # otherwise it began with a snapshot of the last page


class Evidence(Struct):
    real: bool
    began: int
    # What was done
    prompts: dict[str, Prompt] = {}
    delegated: list[str] = []  # the ids of acknowledged runs
    blows: list[Blow] = []
    # What the agents say
    heard: list[str] = []
    tokens: dict[str, bool] = {}  # whether it is certain that each was written
    charges: list[Charge] = []
    # What Outrider says
    sessions: dict[str, Json] = {}
    timelines: dict[str, list[Json]] = {}
    views: list[View] = []
    runs: dict[str, Json] = {}
    rows: list[Json] = []
    total: Json = {}
    restless: bool = False  # the lists did not come to rest, though reading the sessions may have mended that
    # What the system says
    strays: list[str] = []
    mishaps: list[str] = []  # a frame out of order, a host that died by itself, a request refused for good

    @contextmanager
    def blow(self, target, kind):
        self.blows.append(blow := Blow(target, kind, now()))
        try:
            yield
        finally:
            blow.end = now()
