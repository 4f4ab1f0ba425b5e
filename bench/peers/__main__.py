"""``python -m bench.peers FOLDER [GROUP...]`` prints the table of docs/performance.md. It needs Linux.

FOLDER holds any of ``vibespace/``, ``paseo/`` and ``hapi/``, installed and ready to run.
"""

import os
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import uvloop

from bench.peers.contender import Contender, Unsupported
from bench.peers.hapi import Hapi
from bench.peers.outrider import Outrider
from bench.peers.paseo import Paseo
from bench.peers.rows import GROUPS
from bench.peers.vibespace import VibeSpace
from tests.support.isolation import isolate_network

OWN_PROCESSES = ["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"]


@asynccontextmanager
async def fresh(kind: type[Contender], peers: Path) -> AsyncIterator[Contender]:
    with tempfile.TemporaryDirectory(prefix="peers-") as scratch:
        contender = kind(peers, Path(scratch))
        try:
            yield contender
        finally:
            await contender.end()


async def compare(peers: Path, wanted: list[str]) -> None:
    kinds = [Outrider, *(kind for kind in (VibeSpace, Paseo, Hapi) if (peers / kind.name.lower()).is_dir())]
    _print("Row", *(kind.name for kind in kinds), "Best peer / Outrider")
    _print(*["---"] * (len(kinds) + 2))
    for group in (group for group in GROUPS if group.__name__ in wanted or not wanted):
        table: dict[str, dict[type[Contender], float]] = {}
        for kind in kinds:
            with suppress(Unsupported):
                async for row, figure in group(partial(fresh, kind, peers)):
                    table.setdefault(row, {})[kind] = figure
        for row, figures in table.items():
            ours, *theirs = figures.values()
            ratio = f"{min(theirs) / ours:.1f}" if theirs and ours else ""
            _print(row, *(_rounded(figures[kind]) if kind in figures else "" for kind in kinds), ratio)


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def _print(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if len(sys.argv) < 2 or set(sys.argv[2:]) - {group.__name__ for group in GROUPS}:
    sys.exit(f"{__doc__}\nThe groups are: {', '.join(group.__name__ for group in GROUPS)}.")
if os.getpid() != 1:
    os.execvp("unshare", [*OWN_PROCESSES, *(["--map-root-user"] if os.getuid() else []), *sys.orig_argv])
if not isolate_network():
    sys.exit("The peers run only in a network of their own, and this system allows none.")
uvloop.run(compare(Path(sys.argv[1]).resolve(), sys.argv[2:]))
