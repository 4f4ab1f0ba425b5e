"""The person's own shell, which runs only in a terminal."""

import os

from wrappers.harness import Harness, Launch, Terminal
from wrappers.timeline.facts import Capabilities

SHELL = Harness(
    id="shell",
    name="Shell",
    program=os.environ.get("SHELL") or "/bin/sh",
    launch=lambda start, environment: Launch(),
    wrapper=None,
    terminal=Terminal(launch=lambda start, environment: Launch(), typed_prompts=True),
    capabilities=Capabilities(),
    install_hint="Set SHELL in the host's environment.",
)
