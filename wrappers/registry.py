"""Every harness that a host knows."""

from collections.abc import Mapping, Sequence

from wrappers.acp import KNOWN_AGENTS, acp_harness
from wrappers.claude import CLAUDE
from wrappers.codex import CODEX
from wrappers.demo import DEMO
from wrappers.gemini import GEMINI
from wrappers.harness import Harness
from wrappers.opencode import OPENCODE
from wrappers.shell import SHELL

RESERVED = (CLAUDE, CODEX, OPENCODE, GEMINI, DEMO, SHELL)
"""These have wrappers of their own. The other built-in ones are only commands, which config.toml may replace."""


def harnesses(configured: Mapping[str, tuple[str, Sequence[str]]]) -> dict[str, Harness]:
    """Return the built-in harnesses and the person's own ACP agents, given as ``id: (name, command)``."""
    own = (acp_harness(id, name, command) for id, (name, command) in configured.items())
    return {harness.id: harness for harness in (*RESERVED, *KNOWN_AGENTS, *own)}
