"""Hosts that sample quickly, and bounded runaways for them."""

import json
import sys

import psutil

from tests.support import stand_in
from tests.support.host import Host
from tests.support.waiting import until

PYTHON = [sys.executable, "-I", "-S", "-c"]
SPIN = "import time\nend = time.time() + 40\nwhile time.time() < end: pass"


def hog(mb):
    return f"import time; held = b'x' * ({mb} << 20); time.sleep(40)"


def configure(host, **settings):
    lines = (f"{name} = {value}\n" for name, value in {"sample_seconds": 0.05, **settings}.items())
    (host.home / "config.toml").write_text(f"[guard]\n{''.join(lines)}")
    return host


def guarded(host, **settings):
    host.command = [sys.executable, "-I", "-m", "tests.guard.guarded_host", "serve", "--name", host.name]
    return configure(host, **settings)


def guarded_host(folder, **settings):
    return guarded(Host(folder, stand_in.install(folder / "bin")), **settings)


def pretend_machine(host, **figures):
    (host.home / "draft").write_text(json.dumps(figures))
    (host.home / "draft").replace(host.home / "machine.json")


def crash_guard(host):
    (host.home / "crash-guard").touch()
    until(lambda: not (host.home / "crash-guard").exists())


def runs(code):
    """A prompt on which the stand-in runs Python code in a child, and waits for it."""
    return f"python import subprocess; subprocess.run({[*PYTHON, code]!r})"


def notices(host, session, code):
    return [item["text"] for item in host.items(session, "notice") if item["code"] == code]


def reading(host, session):
    return next((each for each in host.get("/guard")["sessions"] if each["session"] == session), None)


def pass_samples(host, count=3):
    seen = set()
    until(lambda: seen.add(host.get("/guard")["time"]) or len(seen) > count)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def keep_helper(host, name, code):
    daemon = {"command": [*PYTHON, code], "cwd": str(host.project), "environment": {}}
    return host.api.put(f"/helpers/{name}", json=daemon).raise_for_status().json()
