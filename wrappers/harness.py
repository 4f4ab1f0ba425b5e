"""The descriptor of a harness: all that the rest of Outrider knows about one kind of agent."""

import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from wrappers.timeline.facts import Capabilities

if TYPE_CHECKING:
    from wrappers.wrapper import Wrapper


class Start(Struct, frozen=True):
    """What one run of an agent is for. ``conversation`` is the one to resume; ``model`` is the person's choice."""

    cwd: str
    model: str | None = None
    conversation: str | None = None


class HttpSide(Struct, frozen=True):
    """An HTTP server of the agent's own, on loopback."""

    port: int
    authorization: str


class Launch(Struct, frozen=True):
    """How to start one run. ``environment`` is added to the host's; ``secrets`` are redacted from all output."""

    arguments: tuple[str, ...] = ()
    environment: dict[str, str] = {}
    secrets: tuple[str, ...] = ()
    http: HttpSide | None = None


@dataclass(frozen=True, kw_only=True)
class Harness:
    id: str
    name: str
    program: str
    """Looked up on PATH."""
    launch: Callable[[Start, Mapping[str, str]], Launch]
    """Given the host's environment. Unlike a wrapper, it may read files and pick a port."""
    wrapper: str
    """``module:Class``, imported when a session first needs it."""
    capabilities: Capabilities
    """Before the agent has spoken. A wrapper corrects them with what it advertises."""
    install_hint: str = ""
    login_hint: str = ""
    tested_version: str | None = None
    notice: str | None = None
    """Shown the first time that the harness is used on a host."""

    def locate(self, environment: Mapping[str, str]) -> str | None:
        found = shutil.which(os.path.expanduser(self.program), path=environment.get("PATH"))
        return found and os.path.abspath(found)

    def wrapper_class(self) -> "type[Wrapper[Any]]":
        from pkgutil import resolve_name

        found: type[Wrapper[Any]] = resolve_name(self.wrapper)
        return found
