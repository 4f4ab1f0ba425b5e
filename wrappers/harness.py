"""The descriptor of a harness: all that the rest of Outrider knows about one kind of agent."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from wrappers.addons import AgentAddons
from wrappers.permissions import Ranking
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.facts import Capabilities
from wrappers.timeline.settings import LaunchOption

if TYPE_CHECKING:
    from wrappers.service import Service
    from wrappers.store import StoreReader
    from wrappers.wrapper import Wrapper

Mode = Literal["chat", "terminal"]


class Start(Struct, frozen=True):
    """What one run of an agent is for. ``conversation`` is the one to resume; ``model`` is the person's choice."""

    cwd: str
    model: str | None = None
    conversation: str | None = None
    opening: str | None = None  # the prompt with which an agent starts in a terminal
    folder: str = ""  # the run's own, which is private and is deleted after it
    branch: Anchor | None = None  # begin a new conversation that holds this much of another, which stays as it is
    must_ask: bool = False  # it works for another agent, so its own configuration may not waive approvals


class HttpSide(Struct, frozen=True):
    """An HTTP server of the agent's own, on loopback."""

    port: int
    authorization: str


class Channel(Struct, frozen=True):
    """How one run reaches Outrider's tools, on loopback. ``tool`` describes our one tool as MCP does."""

    port: int
    token: str
    tool: dict[str, Any]


class Launch(Struct, frozen=True):
    """How to start one run. ``environment`` is added to the host's; ``secrets`` are redacted from all output.

    ``withheld`` names variables of the host's that the agent does not inherit.
    """

    arguments: tuple[str, ...] = ()
    environment: dict[str, str] = {}
    secrets: tuple[str, ...] = ()
    http: HttpSide | None = None
    withheld: tuple[str, ...] = ()
    channel: Channel | None = None


Teach = Callable[[Launch, Channel, Start, Mapping[str, str]], Launch]
"""Adds Outrider's tools to a launch, given the host's environment. The token must not become an argument."""


class Terminal(Struct, frozen=True, kw_only=True):
    """How a program runs with its own interface."""

    launch: Callable[[Start, Mapping[str, str]], Launch]
    conversation: Callable[[Path, Mapping[str, str]], str | None] | None = None
    """Given an ended run's folder and the host's environment, returns the conversation of which there is evidence."""
    teach: Teach | None = None
    typed_prompts: bool = False
    """Whether a prompt may be typed in unseen. In an agent's interface, its Enter could approve a request."""
    obstacle: Callable[[Mapping[str, str]], str | None] = lambda environment: None
    """Says why it must not start in this environment."""


class Harness(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    program: str
    """Looked up on PATH."""
    launch: Callable[[Start, Mapping[str, str]], Launch]
    """Given the host's environment. Unlike a wrapper, it may read files and pick a port."""
    wrapper: str | None
    """``module:Class``, imported when a session first needs it. Without one there is no chat."""
    teach: Teach | None = None
    """Without it a chat has none of Outrider's tools. With it, its wrapper is given the channel too."""
    terminal: Terminal | None = None
    store: str | None = None
    """``module:Class`` of the reader of the agent's own conversations, imported when they are first wanted."""
    service: str | None = None
    """``module:Class`` of the agent's own server, which the keeper may run."""
    accounts: str | None = None
    """``module:Class`` of the way in which the agent is given another account's credentials."""
    addons: str | None = None
    """``module:function`` that adds the agent's own plugins and skills to a ``Survey``, given an environment."""
    capabilities: Capabilities
    """Before the agent has spoken. A wrapper corrects them with what it advertises."""
    launch_options: tuple[LaunchOption, ...] = ()
    """Settings of a chat that go before the arguments of ``launch``, and so apply on restart."""
    ranking: Ranking = Ranking()
    """Of its modes, so that a child has no more permission than its parent. By default it can be held to nothing."""
    install_hint: str = ""
    login_hint: str = ""
    tested_version: str | None = None
    status_arguments: tuple[str, ...] = ()
    """Make the program say whether it is logged in. Only for one that was measured to open no connection for that."""
    notice: str | None = None
    """Shown the first time that the harness is used on a host."""
    plugin: str | None = None
    """The id of the plugin that adds it."""

    @property
    def modes(self) -> tuple[Mode, ...]:
        """The first is the default."""
        offered: dict[Mode, object] = {"chat": self.wrapper, "terminal": self.terminal}
        return tuple(mode for mode, way in offered.items() if way)

    def locate(self, environment: Mapping[str, str]) -> str | None:
        found = shutil.which(os.path.expanduser(self.program), path=environment.get("PATH"))
        return found and os.path.abspath(found)

    def load_service(self) -> "Service":
        from pkgutil import resolve_name

        assert self.service
        service: Service = resolve_name(self.service)()
        return service

    def wrapper_class(self) -> "type[Wrapper[Any]]":
        from pkgutil import resolve_name

        assert self.wrapper
        found: type[Wrapper[Any]] = resolve_name(self.wrapper)
        return found

    def find_addons(self, environment: Mapping[str, str]) -> AgentAddons:
        from pkgutil import resolve_name

        from wrappers.addon_survey import Survey

        assert self.addons
        resolve_name(self.addons)(survey := Survey(), environment)
        return AgentAddons(self.id, self.name, sorted(survey.found, key=lambda addon: (addon.kind, addon.name)))

    def store_reader(self, environment: Mapping[str, str]) -> "StoreReader":
        from pkgutil import resolve_name

        assert self.store
        reader: StoreReader = resolve_name(self.store)(self, environment)
        return reader
