"""Any agent that speaks version 1 of the Agent Client Protocol."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from wrappers.channel import unchanged
from wrappers.harness import Harness, Launch, Start
from wrappers.timeline.facts import Capabilities


def acp_harness(id: str, name: str, command: Sequence[str]) -> Harness:
    """Describe an agent of which only the command is known. It says what else it can do once it runs."""
    program, *arguments = command
    return Harness(
        id=id,
        name=name,
        program=program,
        launch=lambda start, environment: Launch(tuple(arguments)),
        wrapper="wrappers.acp.wrapper:AcpWrapper",
        teach=unchanged,
        store="wrappers.acp.store:AcpStore",
        capabilities=Capabilities(),
        notice=f"{name} is untested here, and its own settings decide whether it asks before commands and edits.",
    )


def _launch_goose(start: Start, environment: Mapping[str, str]) -> Launch:
    """Unless a mode is chosen, Goose never asks."""
    folder = environment.get("XDG_CONFIG_HOME") or Path(environment.get("HOME", ""), ".config")
    config = Path(folder, "goose", "config.yaml")
    chosen = "GOOSE_MODE" in environment or (config.is_file() and b"\nGOOSE_MODE:" in b"\n" + config.read_bytes())
    return Launch(("acp",), {} if chosen else {"GOOSE_MODE": "approve"})


KNOWN_AGENTS = (
    acp_harness("kimi", "Kimi", ["kimi", "acp"]),
    acp_harness("qwen", "Qwen Code", ["qwen", "--acp"]),
    replace(acp_harness("goose", "Goose", ["goose", "acp"]), launch=_launch_goose),
    acp_harness("copilot", "GitHub Copilot", ["copilot", "--acp"]),
    acp_harness("cursor", "Cursor", ["cursor-agent", "acp"]),
)
