"""Lists the files under a folder, within limits of time and size."""

import os
import subprocess
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from time import monotonic

from actors.git import NO_FETCHING, SETTINGS

MAX_FILES = 200_000
MAX_BYTES = 16 * 1024 * 1024
PATIENCE = 3.0
NOT_WALKED = {".git", ".hg", ".svn", ".cache", ".venv", "__pycache__", "node_modules"}

GIT = ["git", "--no-pager", "--no-optional-locks", *SETTINGS]


def list_files(folder: str, environment: Mapping[str, str]) -> list[str]:
    """Return relative paths. One that could not be typed, or sent as text, is left out."""
    paths = _known_to_git(folder, environment) or _walk(folder)
    return [path for path in islice(paths, MAX_FILES) if _is_text(path)]


def _is_text(path: str) -> bool:
    return path.isprintable() or ("".join(path.split()).isprintable() and len(path.splitlines()) == 1)


def _known_to_git(folder: str, environment: Mapping[str, str]) -> list[str]:
    """Empty outside a repository, in a folder that one ignores, and without git."""
    try:
        git = subprocess.Popen(
            [*GIT, "-C", folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
            env={name: value for name, value in environment.items() if not name.startswith("GIT_")} | NO_FETCHING,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        return []
    with git:
        assert git.stdout
        timer = threading.Timer(PATIENCE, git.kill)
        timer.start()
        output = git.stdout.read(MAX_BYTES)
        timer.cancel()
        git.kill()
    return list(dict.fromkeys(os.fsdecode(output).split("\0")[:-1]))  # a file with a conflict is listed for each side


def _walk(folder: str) -> Iterator[str]:
    """Breadth first, so that a limit cuts off the deepest files. Links to folders are not followed."""
    waiting, deadline = deque([""]), monotonic() + PATIENCE
    while waiting and monotonic() < deadline:
        parent = waiting.popleft()
        with suppress(OSError), os.scandir(os.path.join(folder, parent)) as entries:  # it may be private, or gone
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield parent + entry.name
                elif entry.name not in NOT_WALKED:
                    waiting.append(f"{parent}{entry.name}/")
