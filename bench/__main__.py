"""``python -m bench [GROUP...]`` prints the figures of docs/performance.md."""

import sys

from bench import (
    backup,
    changes,
    composer,
    files,
    fleet,
    footprint,
    forward,
    guard,
    ledger,
    ops,
    ops_page,
    page,
    plugins,
    queue,
    readers,
    relay,
    runs,
    search,
    sidebar,
    stores,
    sweep,
    terminal,
    transcripts,
    workflows,
)
from tests.support.isolation import isolate_network

ALL = (
    relay.relay,
    relay.deltas,
    relay.delay,
    ops.ops,
    ops_page.ops_page,
    footprint.memory,
    footprint.start,
    footprint.commands,
    plugins.plugins,
    guard.guard,
    fleet.link,
    fleet.fleet,
    forward.forward,
    page.page,
    sidebar.sidebar,
    files.files,
    composer.composer,
    queue.queue,
    runs.runs,
    changes.changes,
    terminal.terminal,
    backup.backup,
    transcripts.transcripts,
    readers.readers,
    stores.stores,
    search.search,
    ledger.ledger,
    ledger.intake,
    workflows.workflows,
    sweep.sweep,
)
GROUPS = {group.__name__: group for group in ALL}

if unknown := set(sys.argv[1:]) - set(GROUPS):
    sys.exit(f"There is no group {min(unknown)}. There are: {', '.join(GROUPS)}.")
isolate_network()
for name in sys.argv[1:] or GROUPS:
    for row, figure in GROUPS[name]():
        print(f"{row:<64}{figure}", flush=True)
