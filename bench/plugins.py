"""What installed plugins cost while nobody uses them."""

import statistics
from collections.abc import Iterator

import psutil

from bench.footprint import start_ms
from bench.rig import scratch
from tests.plugins.support import install, write_plugin
from tests.support.host import Host

COUNT = 50
STARTS = 15


def plugins() -> Iterator[tuple[str, str]]:
    with scratch() as (folder, environment):
        bare, full = Host(folder / "bare", environment), Host(folder / "full", environment)
        with bare:
            processes_without = _processes(bare)
        with full:
            for number in range(COUNT):
                install(full, write_plugin(folder, f"acme.p{number}", {"pane.html": "<p>"}, **_fields(number)))
            added = _processes(full.restart()) - processes_without
        # In turns, so that a change in the machine's load falls on both.
        pairs = [(start_ms(bare.environment), start_ms(full.environment)) for _ in range(STARTS)]
    yield "Start with no plugin", f"{statistics.median(without for without, _ in pairs):.0f} ms"
    yield f"Start with {COUNT} inactive plugins", f"{statistics.median(b - a for a, b in pairs):+.1f} ms"
    yield "Processes that they add", str(added)


def _fields(number: int) -> dict[str, object]:
    """Each is enabled, and has a server that nothing has called."""
    named = [{"id": f"part{each}", "title": f"Part {each}"} for each in range(5)]
    contributes = {
        "harnesses": [{"id": f"agent{number}", "name": "Agent", "command": ["cat"]}],
        "panes": [{**each, "page": "pane.html"} for each in named],
        "commands": [{**each, "pane": each["id"]} for each in named],
        "settings": [{**each, "default": ""} for each in named],
        "operations": named,
    }
    return {"server": ["cat"], "contributes": contributes}


def _processes(host: Host) -> int:
    """The guard's helpers leave the host's tree, so they are counted by their folders."""
    host.get("/plugins")
    return len(psutil.Process(host.process.pid).children(recursive=True)) + len(list(host.home.glob("guard/helpers/*")))
