"""The ``[guard]`` table of config.toml, and a session's overrides of it."""

from typing import Annotated

from msgspec import Meta, Struct

Limit = Annotated[int, Meta(ge=0, le=10**9)]
Seconds = Annotated[float, Meta(ge=0, le=10**7)]


class GuardSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """A limit of 0 is no limit."""

    sample_seconds: Annotated[float, Meta(ge=0.05, le=3600)] = 5.0
    session_memory_mb: Limit = 0
    session_processes: Limit = 4096
    session_open_files: Limit = 100_000
    session_cpu_percent: Limit = 90
    session_cpu_seconds: Limit = 600
    session_spool_mb: Limit = 256
    host_memory_free_percent: Annotated[float, Meta(ge=0, le=100)] = 5.0
    host_disk_free_mb: Limit = 1024
    helper_memory_mb: Limit = 2048
    helper_cpu_percent: Limit = 150
    helper_cpu_seconds: Seconds = 300.0
    helper_restart_seconds: Seconds = 3600.0


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What one process tree may use. 0 is no limit. As a session's overrides, null means the host's setting."""

    memory_mb: Limit | None = None
    processes: Limit | None = None
    open_files: Limit | None = None
    cpu_percent: Limit | None = None
    cpu_seconds: Limit | None = None
    spool_mb: Limit | None = None


def session_limits(settings: GuardSettings, overrides: Limits) -> Limits:
    chosen = {name: getattr(overrides, name) for name in Limits.__struct_fields__}
    return Limits(
        **{name: getattr(settings, f"session_{name}") if value is None else value for name, value in chosen.items()}
    )
