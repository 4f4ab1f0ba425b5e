"""Runs git and gh as the person would, with their hooks, keys and helpers, but with nobody to ask."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from tempfile import TemporaryFile

from bus.messages import Refusal

SECONDS, GRACE = 600.0, 2.0
KEPT_OUTPUT = 4_000
NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GIT_EDITOR": "false",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GH_PROMPT_DISABLED": "1",
    "GPG_TTY": "",
}


def run_unattended(
    environment: Mapping[str, str], folder: str, *command: str, stdin: bytes = b"", seconds: float = SECONDS
) -> str:
    """Return the end of the output, or refuse with it."""
    name, code = " ".join(command[:2]), f"{command[0]}_failed"
    with TemporaryFile() as output:  # and not a pipe, which a hook's background job would hold open
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**environment, **NO_PROMPTS},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,  # so it has no terminal, even if the host has
            )
        except OSError as error:
            raise Refusal(code, f"{name} could not be run: {error}") from None
        problem = "failed"
        try:
            process.communicate(stdin, seconds)
        except subprocess.TimeoutExpired:
            problem = f"was ended after {seconds:g} seconds"
            _end(process)
        output.seek(max(0, output.seek(0, os.SEEK_END) - KEPT_OUTPUT))
        said = output.read(KEPT_OUTPUT).decode(errors="replace").strip()
    if process.returncode:
        raise Refusal(code, f"{name} {problem}.\n{said}".strip())
    return said


def _end(process: subprocess.Popen[bytes]) -> None:
    """git removes its lock files on SIGTERM."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, number)
            process.wait(GRACE)
