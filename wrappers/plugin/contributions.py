"""What a plugin may add. The docstrings go into the manifest's JSON Schema."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$(?!\n)")]
Title = Annotated[str, Meta(min_length=1, max_length=200)]
"""Plain text, or a key of the plugin's translations."""
File = Annotated[str, Meta(min_length=1, max_length=500)]
"""A path inside the plugin's folder."""
CommandLine = Annotated[tuple[Annotated[str, Meta(min_length=1)], ...], Meta(min_length=1)]
Value = bool | int | float | str


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


Ability = Literal[
    "reasoning", "approvals", "questions", "images", "usage", "resume", "plans", "fork", "tools", "steer", "deny_reason"
]
BEYOND_PROTOCOL = {"acp": {"steer", "deny_reason"}, "plugin": {"plans", "fork", "tools"}}


class PluginHarness(Part, frozen=True):
    """An agent that `command` starts. It speaks ACP, or else the plugin's server is its wrapper.

    `${plugin}` in the command is the plugin's folder, and so is the `.` of a program such as `./agent.py`.
    """

    id: Name
    name: Title
    command: CommandLine
    protocol: Literal["acp", "plugin"] = "acp"
    capabilities: tuple[Ability, ...] = ()
    install_hint: str = ""

    def __post_init__(self) -> None:
        if beyond := BEYOND_PROTOCOL[self.protocol].intersection(self.capabilities):
            raise ValueError(f"`capabilities` cannot have {min(beyond)} with the protocol {self.protocol}")


class PluginFrame(Part, frozen=True):
    """An HTML file, shown in a sandboxed frame `when` its condition holds."""

    id: Name
    title: Title
    page: File
    icon: str | None = None
    when: str | None = None


class PluginCommand(Part, frozen=True):
    """A command of the palette. It opens a `pane`, runs an `operation`, or puts a `prompt` in the composer."""

    id: Name
    title: Title
    icon: str | None = None
    when: str | None = None
    pane: Name | None = None
    operation: Name | None = None
    prompt: str | None = None


class PluginMenuEntry(Part, frozen=True):
    location: Literal["session", "tab", "sidebar"]
    command: Name
    when: str | None = None


class PluginKeys(Part, frozen=True):
    keys: Title
    command: Name
    when: str | None = None


class PluginChip(Part, frozen=True):
    """Text in a session's status bar, which may run a command."""

    id: Name
    title: Title
    icon: str | None = None
    when: str | None = None
    command: Name | None = None


class PluginSetting(Part, frozen=True):
    """It is called `plugin.PLUGIN.ID`, and has the type of its default. A `secret` goes only to the server."""

    id: Name
    title: Title
    default: Value
    description: str = ""
    choices: tuple[str, ...] = ()
    secret: bool = False


class PluginTheme(Part, frozen=True):
    """Colours for the page's design tokens, named without their dashes."""

    id: Name
    title: Title
    scheme: Literal["light", "dark"]
    colors: dict[Name, Annotated[str, Meta(pattern=r"^#([0-9a-fA-F]{2}){3,4}$(?!\n)")]]


class PluginSlashCommand(Part, frozen=True):
    """`/NAME REST` sends `prompt`, with REST in the place of `$ARGUMENTS`."""

    name: Name
    description: Title
    prompt: str


class PluginTool(Part, frozen=True):
    """A tool for agents, which the server carries out. `arguments` is a JSON Schema."""

    name: Name
    summary: Title
    manual: str = ""
    arguments: dict[str, Any] = {}


class PluginRoute(Part, frozen=True):
    """An HTTP route of the server, under the plugin's namespace and behind the login."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    path: Annotated[str, Meta(pattern=r"^/", max_length=200)]


class PluginOperation(Part, frozen=True):
    """Something that the server does on a host that the person names."""

    id: Name
    title: Title


class Contributions(Part, frozen=True):
    harnesses: tuple[PluginHarness, ...] = ()
    panes: tuple[PluginFrame, ...] = ()
    sidebar_panels: tuple[PluginFrame, ...] = ()
    viewers: tuple[PluginFrame, ...] = ()
    item_renderers: tuple[PluginFrame, ...] = ()
    commands: tuple[PluginCommand, ...] = ()
    menus: tuple[PluginMenuEntry, ...] = ()
    key_bindings: tuple[PluginKeys, ...] = ()
    status_chips: tuple[PluginChip, ...] = ()
    settings: tuple[PluginSetting, ...] = ()
    themes: tuple[PluginTheme, ...] = ()
    slash_commands: tuple[PluginSlashCommand, ...] = ()
    translations: dict[str, dict[str, str]] = {}
    tools: tuple[PluginTool, ...] = ()
    routes: tuple[PluginRoute, ...] = ()
    messages: tuple[Name, ...] = ()
    operations: tuple[PluginOperation, ...] = ()
    background: Annotated[bool, Meta(description="Keeps the server running. Otherwise it starts at first use.")] = False

    @property
    def frames(self) -> tuple[PluginFrame, ...]:
        return *self.panes, *self.sidebar_panels, *self.viewers, *self.item_renderers
