"""Any agent that speaks version 1 of the Agent Client Protocol."""

from collections.abc import Sequence

from wrappers.harness import Harness, Launch
from wrappers.timeline.facts import Capabilities


def acp_harness(id: str, name: str, command: Sequence[str], install_hint: str = "") -> Harness:
    """Describe an agent of which only the command is known. It says what else it can do once it runs."""
    program, *arguments = command
    return Harness(
        id=id,
        name=name,
        program=program,
        launch=lambda start, environment: Launch(tuple(arguments)),
        wrapper="wrappers.acp.wrapper:AcpWrapper",
        capabilities=Capabilities(),
        install_hint=install_hint,
    )


KNOWN_AGENTS = (
    acp_harness("kimi", "Kimi", ["kimi", "acp"]),
    acp_harness("qwen", "Qwen Code", ["qwen", "--acp"]),
    acp_harness("goose", "Goose", ["goose", "acp"]),
    acp_harness("copilot", "GitHub Copilot", ["copilot", "--acp"]),
    acp_harness("cursor", "Cursor", ["cursor-agent", "acp"]),
)
