"""Reads ``config.toml``."""

import os
import re
import socket
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from actors.fleet.roster import check_name
from actors.guard.settings import GuardSettings
from actors.quota.settings import AutoResume
from actors.runs.settings import RunSettings
from actors.worktrees.setup import Project
from bus.address import parse_dialled, parse_listen
from gateway.home import StartupError
from gateway.site import Site
from wrappers.documents import BadDocument, BadEntry, Document, convert
from wrappers.harness import Harness
from wrappers.registry import RESERVED, harnesses

HARNESS_ID = re.compile(r"[a-z0-9][a-z0-9._-]{0,62}")


class OwnHarness(Struct, frozen=True, forbid_unknown_fields=True):
    """An ACP agent that the person adds."""

    command: Annotated[list[Annotated[str, Meta(min_length=1)]], Meta(min_length=1)]
    name: str | None = None


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    name: str | None = None
    listen: str | None = None
    url: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    tls_self_signed: bool = False
    bus: str | None = None
    hub: str | None = None
    max_sessions: Annotated[int, Meta(ge=0)] = 1_000
    idle_minutes: Annotated[float, Meta(ge=0, le=525_600)] = 60
    notification_seconds: Annotated[float, Meta(ge=0, le=3_600)] = 30
    disk_reserve_mb: Annotated[int, Meta(ge=0)] = 256
    tools: bool = True
    harnesses: dict[str, OwnHarness] = {}
    projects: dict[str, Project] = {}
    guard: GuardSettings = GuardSettings()
    auto_resume: AutoResume = AutoResume()
    runs: RunSettings = RunSettings()

    @property
    def serves_tls(self) -> bool:
        return bool(self.tls_self_signed or self.tls_cert or self.tls_key)

    def known_harnesses(self) -> dict[str, Harness]:
        return harnesses({key: (entry.name or key, entry.command) for key, entry in self.harnesses.items()})


CHECKS = {"name": check_name, "listen": parse_listen, "url": Site.parse, "bus": parse_listen, "hub": parse_dialled}


def default_name() -> str:
    return re.sub(r"[^\w-]", "", socket.gethostname().partition(".")[0]).strip("-")[:63] or "local"


def load_config(path: Path) -> Config:
    try:
        return Document.read(path).parse(_validate)
    except BadDocument as bad:
        if isinstance(bad.__cause__, FileNotFoundError):
            return Config()
        raise StartupError(str(bad)) from None


def _validate(settings: dict[str, Any]) -> Config:
    own = settings.get("harnesses")
    for harness_id, entry in own.items() if isinstance(own, dict) else ():  # msgspec's errors do not name a map's key
        if not HARNESS_ID.fullmatch(harness_id):
            raise BadEntry(["harnesses", harness_id], "an id has lower-case letters, digits, dots and dashes")
        if any(harness.id == harness_id for harness in RESERVED):
            raise BadEntry(["harnesses", harness_id], "this id is built in, so choose another")
        convert(entry, OwnHarness, ["harnesses", harness_id])
    projects = settings.get("projects")
    for folder, entry in projects.items() if isinstance(projects, dict) else ():
        if "\0" in folder or not os.path.isabs(os.path.expanduser(folder)):
            raise BadEntry(["projects", folder], "a project is named by its absolute path")
        convert(entry, Project, ["projects", folder])
    config = convert(settings, Config)
    for key, check in CHECKS.items():
        try:
            if key in settings:
                check(settings[key])
        except ValueError as error:
            raise BadEntry([key], str(error)) from None
    return config
