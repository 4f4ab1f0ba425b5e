"""Copies the workflows, so that a restored home starts none of their tasks by itself: the original may have."""

import sqlite3
from contextlib import closing
from pathlib import Path

from actors.workflows.store import WorkflowStore

RESTORED = "The workflow was restored from a backup."


def copy_workflows(database: Path, scratch: Path) -> Path:
    path = scratch / database.name
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(path)) as copy:
        source.backup(copy)
    with closing(WorkflowStore(path)) as store:
        for id in store.unsettled():
            flow = store.flow(id)
            if flow.workflow.state == "running":
                flow.cancel(RESTORED)
                flow.advance()
            flow.amend(delivered=flow.workflow.delivered or "not_wanted")
            store.save(flow)
    return path
