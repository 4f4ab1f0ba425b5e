"""Runs git within limits of time and size, and without the programs that a repository's configuration can name."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

from msgspec import Struct
from msgspec.structs import replace

from bus.messages import Refusal

MAX_OUTPUT = 128 * 1024 * 1024
SETTINGS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=", "-c", "core.quotePath=false")
OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
"""A partial clone fetches what it lacks, through a transport that its configuration names."""


class Git(Struct, frozen=True):
    environment: Mapping[str, str]
    seconds: float = 240
    holding: tuple[int, ...] = ()
    """Descriptors of locks, which git then holds for as long as it lives."""
    under: tuple[str, ...] = ()
    """A command that runs git, such as to limit it."""

    @classmethod
    def of_person(cls, environment: Mapping[str, str]) -> "Git":
        return cls({name: value for name, value in environment.items() if name not in OF_ANOTHER_REPOSITORY})

    def with_variables(self, **variables: str) -> "Git":
        return replace(self, environment={**self.environment, **variables})

    def run(
        self, folder: str | Path, *arguments: str, stdin: bytes = b"", limit: int = MAX_OUTPUT
    ) -> subprocess.CompletedProcess[bytes]:
        """Output past ``limit`` is dropped."""
        try:
            with TemporaryFile() as output:
                done = subprocess.run(
                    [*self.under, "git", "-C", folder, "--no-optional-locks", *SETTINGS, *arguments],
                    env=self.environment,
                    input=stdin,
                    stdout=output,
                    stderr=subprocess.PIPE,
                    pass_fds=self.holding,
                    timeout=self.seconds,
                    check=False,
                )
                size = min(limit, output.tell())
                done.stdout = os.pread(output.fileno(), size, 0)
                return done
        except subprocess.TimeoutExpired:
            raise Refusal("git_failed", f"git {arguments[0]} took over {self.seconds:g} seconds.") from None
        except OSError as error:
            raise Refusal("git_failed", f"git could not be run: {error}") from None

    def output(self, folder: str | Path, *arguments: str, stdin: bytes = b"", limit: int = MAX_OUTPUT) -> bytes:
        """Refuse unless git succeeds."""
        done = self.run(folder, *arguments, stdin=stdin, limit=limit)
        if done.returncode:
            raise Refusal("git_failed", f"git {arguments[0]} failed: {complaint(done)}")
        return done.stdout

    def lines(self, folder: str | Path, *arguments: str, stdin: bytes = b"") -> list[str]:
        return self.output(folder, *arguments, stdin=stdin).decode(errors="replace").split("\n")[:-1]

    def fields(self, folder: str | Path, command: str, *arguments: str) -> list[bytes]:
        """Run a command with ``-z``, so that any file name comes through."""
        return self.output(folder, command, "-z", *arguments).split(b"\0")[:-1]


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return done.stderr.decode(errors="replace").strip()[-2_000:]
