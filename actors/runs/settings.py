"""The ``[runs]`` table of config.toml."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from actors.runs.shapes import Seconds
from wrappers.permissions import Permission


class RunSettings(Struct, frozen=True, forbid_unknown_fields=True):
    idle_seconds: Seconds = 300
    cap_seconds: Seconds = 1_800
    max_depth: Annotated[int, Meta(ge=0, le=10)] = 3
    fan_out: Annotated[int, Meta(ge=1, le=100)] = 4
    from_other_hosts: Permission | Literal["none"] = "ask"  # the most for a child whose owner is not here or the hub
    trusted_hosts: tuple[str, ...] = ()  # those of these owners whose children start without the person's leave
