"""The shape of ``outrider-plugin.json``."""

from typing import Annotated, Literal

from msgspec import Meta

from wrappers.plugin.contributions import CommandLine, Contributions, File, Part, Title

MANIFEST = "outrider-plugin.json"
MAX_BYTES = 32 * 1024 * 1024
"""Of a plugin's zip, and of all its files together."""

PluginId = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]{0,23}\.[a-z0-9][a-z0-9-]{0,29}$(?!\n)")]
Permit = Literal[
    "settings",
    "storage",
    "sessions.read",
    "sessions.prompt",
    "notices",
    "theme",
    "network",
    "files.read",
    "files.write",
    "sockets",
    "address",
]
"""What a manifest calls a capability. That word is taken here by what an agent can do."""
Trust = Literal["declarative", "sandboxed", "trusted", "server", "harness"]


class BadPlugin(Exception):
    """Its text says where, and what to mend."""


class Engines(Part, frozen=True):
    outrider: Annotated[str, Meta(description="The versions that it works with, such as `>=0.2,<1`.")]


class Manifest(Part, frozen=True):
    """An Outrider plugin."""

    id: PluginId
    version: Annotated[str, Meta(pattern=r"^\d+\.\d+\.\d+([-+][\w.+-]+)?$(?!\n)", max_length=64)]
    engines: Engines
    name: Title | None = None
    description: Annotated[str, Meta(max_length=1000)] = ""
    runs_on: Literal["hub", "hosts"] = "hub"
    capabilities: tuple[Permit, ...] = ()
    contributes: Contributions = Contributions()
    server: Annotated[CommandLine, Meta(description="Starts its process, in its folder.")] | None = None
    module: Annotated[File, Meta(description="JavaScript that runs in the page itself.")] | None = None

    @property
    def trust(self) -> tuple[Trust, ...]:
        """Each level of trust that it needs, lowest first."""
        needs: dict[Trust, object] = {
            "sandboxed": self.contributes.frames,
            "trusted": self.module,
            "server": self.server,
            "harness": any(harness.protocol == "plugin" for harness in self.contributes.harnesses),
        }
        return tuple(level for level, needed in needs.items() if needed) or ("declarative",)
