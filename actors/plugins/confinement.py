"""The command line and the environment of a plugin's server: inside bubblewrap, wherever that works."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from actors.guard.messages import Daemon
from actors.plugins.shapes import Confinement
from bus.messages import Refusal
from wrappers.plugin.manifest import Permit

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store")
INSTALLATION = ("bin", "lib", "lib64", "libexec", "ssl", "pyvenv.cfg")
"""What a program needs of its prefix. The rest may be private, as in ``~/.local`` or ``~/.cargo``."""
APART = ("--unshare-all", "--cap-drop", "ALL")
KERNEL = ("--proc", "/proc", "--dev", "/dev")
INHERITED = ("LANG", "LC_ALL", "TZ")
PROBE_SECONDS = 10


def confinement(environment: Mapping[str, str]) -> Confinement:
    """The first call runs a process, so make it off the loop."""
    if sys.platform != "linux":
        return Confinement(False, "Confinement needs Linux.")
    if not (bubblewrap := _bubblewrap(environment)):
        return Confinement(False, "bubblewrap is not installed.")
    try:
        _probe(bubblewrap)
    except (OSError, subprocess.SubprocessError) as error:
        return Confinement(False, f"bubblewrap does not work here: {getattr(error, 'stderr', None) or error}".strip())
    return Confinement(True)


def _bubblewrap(environment: Mapping[str, str]) -> str | None:
    return shutil.which("bwrap", path=environment.get("PATH", os.defpath))


@cache
def _probe(bubblewrap: str) -> None:
    """Only a success is remembered, so a passing failure leaves no later server unconfined."""
    command = [bubblewrap, *APART, "--ro-bind", "/", "/", *KERNEL, "/bin/sh", "-c", ":"]
    subprocess.run(command, env={}, capture_output=True, text=True, timeout=PROBE_SECONDS, check=True)


class Launch(Struct, frozen=True):
    """``private`` is Outrider's home, and ``environment`` the host's."""

    command: Sequence[str]
    permits: Sequence[Permit]
    folder: Path
    data: Path
    private: Path
    environment: Mapping[str, str]

    def daemon(self, owner: str, *, confined: bool) -> Daemon:
        self.data.mkdir(parents=True, exist_ok=True)
        environment = {name: self.environment[name] for name in INHERITED if name in self.environment}
        environment |= {"PATH": self._path, "HOME": str(self.data)}
        environment |= {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}  # its folder must stay as consented to
        program = self._locate(self.command[0])
        if program is None:
            raise Refusal("not_installed", f"The server's program {self.command[0]!r} is missing or not executable.")
        command = (str(program), *self.command[1:])
        if confined:
            command = (str(_bubblewrap(self.environment)), *self._walls(program), "--", *command)
        return Daemon(command, str(self.folder), environment, owner)

    @property
    def _path(self) -> str:
        """It ends with Outrider's own interpreter, so that every host has a ``python3``."""
        folders = [*self.environment.get("PATH", os.defpath).split(os.pathsep), os.path.dirname(sys.executable)]
        return os.pathsep.join(filter(os.path.isabs, folders))

    def _locate(self, program: str) -> Path | None:
        found = shutil.which(self.folder / program if "/" in program else program, path=self._path)
        return Path(found) if found else None

    def _walls(self, program: Path) -> Iterator[str]:
        """A later mount covers an earlier one."""
        yield from APART
        if "files.write" in self.permits:
            yield from ("--bind", "/", "/")
        elif "files.read" in self.permits:
            yield from ("--ro-bind", "/", "/", "--setenv", "TMPDIR", "/dev/shm")
        else:
            yield from (*_shown(*SYSTEM), "--tmpfs", "/tmp")
            if (home := os.path.realpath(self.environment.get("HOME", "/"))) != "/" and _in_system(home):
                yield from ("--tmpfs", home)
            needed = {str(part): None for each in self._interpreters(program) for part in _installation(each)}
            yield from _shown(*(part for part in needed if part.startswith(home + "/") or not _in_system(part)))
        yield from KERNEL
        # A socket takes connections even where it is read-only, and some under /run start any command.
        yield from _shown("/run") if "sockets" in self.permits else ("--tmpfs", "/run")
        if "sockets" in self.permits and not {"files.read", "files.write"} & {*self.permits}:
            yield from ("--symlink", "/run", "/var/run")
        if "network" in self.permits:
            yield from ("--share-net", *_shown(os.path.realpath("/etc/resolv.conf")))
        yield from ("--tmpfs", str(self.private), *_shown(str(self.folder)), "--bind", str(self.data), str(self.data))
        yield from ("--remount-ro", str(self.private), "--chdir", str(self.folder))
        if "files.write" not in self.permits:
            yield from ("--remount-ro", "/")

    def _interpreters(self, program: Path) -> Iterator[Path]:
        """The program, what its ``#!`` line names, the Python under a venv, and each link on the way to them."""
        with program.open("rb") as file:
            named = re.match(rb"#!\s*(?:\S*/env\s+(?:-S\s+)?)?(\S+)", file.readline(256))
        for step in filter(None, [program, named and self._locate(os.fsdecode(named[1]))]):
            yield step.resolve()
            yield from _base_of_venv(step)
            yield (link := step)
            while link.is_symlink():
                yield (link := Path(os.path.normpath(link.parent.resolve() / link.readlink())))


def _base_of_venv(program: Path) -> list[Path]:
    settings = program.parent.with_name("pyvenv.cfg") if program.parent.name == "bin" else None
    homes = re.findall(r"(?m)^home = (.+)", settings.read_text()) if settings and settings.exists() else []
    return [Path(home, program.name) for home in homes]


def _installation(program: Path) -> list[Path]:
    prefix = program.parent.parent
    if program.parent.name == "shims":  # of pyenv and its like, which choose among the versions beside them
        return [prefix]
    return [prefix / part for part in INSTALLATION] if program.parent.name == "bin" else [program]


def _in_system(path: str) -> bool:
    return any(Path(path).is_relative_to(folder) for folder in SYSTEM)


def _shown(*paths: str) -> list[str]:
    return [word for path in paths for word in ("--ro-bind-try", path, path)]
