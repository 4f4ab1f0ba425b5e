"""Reads the list of sessions. Ten thousand of them are 15 MB, so only what a command shows is decoded."""

from typing import Any, TypedDict, cast

import msgspec

from frontend.cli.api import Api, Json


class Listed(TypedDict, total=False):
    id: str
    harness: str
    host: str
    cwd: str
    title: str
    state: str
    updated: int
    last_seen: int | None
    quota_wait: Any
    failure: Any
    asleep: bool
    external: bool


class _Faults(TypedDict):
    faults: Any


class Examined(TypedDict):
    id: str
    host: str
    pid: int | None
    agent: _Faults
    unknown_records: dict[str, int]


def list_sessions(api: Api, fields: Any, limit: int | None = None) -> list[Json]:
    return cast(list[Json], msgspec.json.decode(api.get_json("/sessions", limit=limit), type=list[fields]))
