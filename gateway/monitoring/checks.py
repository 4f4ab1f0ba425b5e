"""What ``doctor`` checks on a machine. Nothing here opens a connection."""

import os
import re
import resource
import shutil
import socket
import subprocess
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from actors.disk import MIB, Disk
from actors.host import describe_harness
from bus.address import Listen, parse_listen
from gateway.config import Config, load_config
from gateway.home import Home, StartupError
from gateway.monitoring.messages import Finding
from gateway.server import DEFAULT_LISTEN
from wrappers.harness import Harness
from wrappers.process.version import PATIENCE, version_of
from wrappers.redaction import Redactor
from wrappers.timeline.timeline import REDACTED

LITTLE_SPACE = 1024 * MIB
ENOUGH_FILES, ENOUGH_PROCESSES, ENOUGH_WATCHES = 4_096, 2_048, 8_192
MAX_STATUS = 2_000
INOTIFY = Path("/proc/sys/fs/inotify")
CONTAINER_PROCESSES = Path("/sys/fs/cgroup/pids.max")


def check_config(home: Home) -> tuple[Config, Finding]:
    """Return what a host would start with now, or the defaults if it would not."""
    try:
        detail = str(home.config) if home.config.exists() else "none, so the defaults apply"
        return load_config(home.config), Finding("config", "ok", detail)
    except StartupError as error:
        return Config(), Finding("config", "problem", str(error))


def check_machine(home: Home, config: Config, environment: Mapping[str, str]) -> Iterator[Finding]:
    existing = next(folder for folder in (home.path, *home.path.parents) if folder.exists())
    usable = existing.is_dir() and os.access(existing, os.W_OK)
    yield Finding("home", "ok" if usable else "problem", str(home.path) + ("" if usable else " cannot be written"))
    disk = Disk(existing / home.ballast.name, config.disk_reserve_mb)
    if shortage := disk.shortage():
        yield Finding("disk", "problem", shortage)
    else:
        yield Finding("disk", "ok" if disk.free() > LITTLE_SPACE else "note", f"{disk.free() / 1024**3:.1f} GiB free")
    yield from _limits()
    if git := shutil.which("git", path=environment.get("PATH")):
        yield Finding("git", "ok", f"{git} {version_of(git, environment)}")
    else:
        yield Finding("git", "note", "not installed, so there are no worktrees, changes or commits")


def _limits() -> Iterator[Finding]:
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]  # a host raises its own soft limit
    yield _limit("open files", files, ENOUGH_FILES, "ulimit -Hn")
    processes = [resource.getrlimit(resource.RLIMIT_NPROC)[0]]
    with suppress(OSError, ValueError):  # outside a container, or "max"
        processes.append(int(CONTAINER_PROCESSES.read_text()))
    lowest = min((limit for limit in processes if limit >= 0), default=-1)
    yield _limit("processes", lowest, ENOUGH_PROCESSES, "ulimit -u, or the container's pids limit")
    with suppress(FileNotFoundError):  # only Linux has it
        watches = int((INOTIFY / "max_user_watches").read_text())
        yield _limit("inotify", watches, ENOUGH_WATCHES, "fs.inotify.max_user_watches")


def _limit(check: str, limit: int, enough: int, setting: str) -> Finding:
    if 0 <= limit < enough:
        return Finding(check, "note", f"at most {limit:,}, which many sessions use up. Raise {setting} to {enough:,}.")
    return Finding(check, "ok", "no limit" if limit < 0 else f"at most {limit:,}")


def check_own_ports() -> Finding:
    listening = (each.laddr for each in psutil.Process().net_connections("tcp") if each.status == psutil.CONN_LISTEN)
    return Finding("ports", "ok", f"listening on {', '.join(str(Listen(*address)) for address in listening)}")


def check_free_ports(config: Config) -> Iterator[Finding]:
    """For a host that is not running. One whose default port is taken picks another."""
    for check, chosen in (("port", config.listen), *([("bus port", config.bus)] if config.bus else [])):
        address = parse_listen(chosen) if chosen else DEFAULT_LISTEN
        try:
            with socket.socket(socket.AF_INET6 if ":" in address.host else socket.AF_INET) as trial:
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
                trial.bind(address)
            yield Finding(check, "ok", f"{address} is free")
        except OSError as error:
            yield Finding(check, "problem" if chosen else "note", f"{address} cannot be used: {error.strerror}")


def check_agents(harnesses: Mapping[str, Harness], environment: Mapping[str, str], status: bool) -> list[Finding]:
    with ThreadPoolExecutor() as pool:
        found = pool.map(lambda harness: list(_check_agent(harness, environment, status)), harnesses.values())
        return [finding for findings in found for finding in findings]


def _check_agent(harness: Harness, environment: Mapping[str, str], status: bool) -> Iterator[Finding]:
    info = describe_harness(harness, environment, version=True)
    if not info.path:
        yield Finding(harness.id, "note", f"not installed. {harness.install_hint}".strip())
        return
    if not info.tested_version:
        yield Finding(harness.id, "ok", info.path)
        return
    tested = "as tested" if info.version == info.tested_version else f"tested with {info.tested_version}"
    differs = info.version not in (None, info.tested_version)
    yield Finding(
        harness.id, "note" if differs else "ok", f"{info.path} {info.version or 'of unknown version'} ({tested})"
    )
    if status:
        yield _ask_status(harness, info.path, environment)


def _ask_status(harness: Harness, program: str, environment: Mapping[str, str]) -> Finding:
    check = f"{harness.id} status"
    if not harness.status_arguments:
        return Finding(check, "note", "not asked: it has no status command that is known to open no connection")
    try:
        done = subprocess.run(
            [program, *harness.status_arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            cwd="/",
            timeout=PATIENCE,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Finding(check, "note", str(error))
    words = re.sub(r"\x1b\[[\d;]*m|[\u2500-\u25ff]", "", done.stdout[:MAX_STATUS].decode(errors="replace")).split()
    said = " ".join(REDACTED if "***" in word else word for word in words)  # a masked key still shows both its ends
    return Finding(check, "note" if done.returncode else "ok", Redactor(environment).text(said))
