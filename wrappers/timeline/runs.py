"""The words of a managed run that a timeline needs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

RunState = Literal["queued", "running", "settling", "completed", "partial", "failed", "timed_out", "cancelled"]
Waiting = Literal["turn", "host", "seat", "person", "quota", "children", "background"]
"""What an open run waits for: its turn under the fan-out limit, an absent or full host, and so on."""


class Claim(Struct, frozen=True, forbid_unknown_fields=True):
    """Something that a child states, and what it says it rests on: files, commands or addresses."""

    text: Annotated[str, Meta(min_length=1, max_length=2_000)]
    sources: Annotated[tuple[Annotated[str, Meta(max_length=500)], ...], Meta(max_length=20)] = ()


class Report(Struct, frozen=True, forbid_unknown_fields=True):
    """A child's own account of its task. ``unfinished`` lists what it did not do."""

    outcome: Literal["completed", "partial", "failed"]
    summary: Annotated[str, Meta(pattern=r"\S", max_length=20_000)]
    claims: Annotated[tuple[Claim, ...], Meta(max_length=50)] = ()
    unfinished: Annotated[tuple[Annotated[str, Meta(max_length=2_000)], ...], Meta(max_length=50)] = ()
