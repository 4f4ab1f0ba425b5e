"""Installs a wheel into the environment that this process runs from, wholly or not at all."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from actors.installer.messages import Wheel
from actors.installer.wheel import ROOT
from bus.messages import Refusal

STEP_SECONDS = 240
REASON_LINES = 8
PYTHON = (sys.executable, "-I")


def check_can_install(running: str, offered: str) -> None:
    if not ROOT.samefile(sysconfig.get_path("purelib")):
        raise Refusal("unsupported", f"It runs from the editable checkout {ROOT}. Update that, and restart the host.")
    if sys.prefix == sys.base_prefix:
        raise Refusal("unsupported", f"It shares {sys.prefix} with other programs. Give it a virtual environment.")
    if not all(os.access(folder, os.W_OK) for folder in (sys.prefix, ROOT)):
        raise Refusal("unsupported", f"It may not write to {sys.prefix}. In a container, replace the image.")
    if _release(running) > _release(offered):  # an older version may be unable to read this one's journal
        raise Refusal("unsupported", f"It runs {running}, which is newer than {offered}. Upgrade the hub first.")


def install(wheel: Wheel) -> None:
    try:
        with TemporaryDirectory(prefix="upgrade-", dir=sys.prefix) as scratch, _undone_on_failure(Path(scratch)):
            file = Path(scratch, wheel.name)
            file.write_bytes(wheel.content)
            for command in _install_commands(str(file)):
                _run(command, "The installation failed")
            found = _run([*PYTHON, "-m", "gateway.self_check"], "The new version does not run here")
            if found != wheel.build.version:
                raise Refusal("install_failed", f"The hub's files are of version {found}. Restart the hub first.")
    except OSError as error:
        raise Refusal("install_failed", f"The installation failed: {error}") from None


@contextmanager
def _undone_on_failure(scratch: Path) -> Iterator[None]:
    """The installers undo one package at most, so keep a copy of all, with the dependencies and the commands."""
    copies = {folder: scratch / folder.name for folder in (ROOT, Path(sysconfig.get_path("scripts")))}
    for folder, copy in copies.items():
        shutil.copytree(folder, copy, symlinks=True)
    try:
        yield
    except BaseException:
        for folder, copy in copies.items():
            folder.rename(copy.with_suffix(".failed"))
            copy.rename(folder)
        raise


def _install_commands(file: str) -> list[list[str]]:
    """The wheel, even over a build of the same version, and then what it lacks. Only that needs an index."""
    if find_spec("pip"):
        command = [*PYTHON, "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check", file]
    elif uv := shutil.which("uv"):
        command = [uv, "pip", "install", "--quiet", "--python", sys.executable, file]
    else:
        raise Refusal("unsupported", f"{sys.prefix} has no pip, and there is no uv on the host's PATH.")
    return [[*command, "--force-reinstall", "--no-deps"], command]


def _run(command: list[str], failure: str) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=sys.prefix,  # uv reads the settings of a project that it stands in
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=STEP_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Refusal("install_failed", f"{failure}: it took more than {STEP_SECONDS} s.") from None
    if done.returncode:
        said = "\n".join(done.stderr.strip().splitlines()[-REASON_LINES:])
        raise Refusal("install_failed", f"{failure}:\n{said or f'exit status {done.returncode}'}")
    return done.stdout.strip()


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
