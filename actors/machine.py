"""What the actors of one host share: where things are, and which agents can run."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from actors.accounts.store import AccountStore
from actors.attachments.store import AttachmentStore
from actors.budgets.book import Book
from actors.changes.stores import Stores
from actors.channel import ToolChannel
from actors.disk import Disk
from actors.guard.settings import GuardSettings
from actors.harnesses import Harnesses
from actors.plugins.shelf import Shelf
from actors.quota.settings import AutoResume
from actors.runs.settings import RunSettings
from actors.seats import Seats
from actors.spool_watcher import SpoolWatcher
from actors.worktrees.setup import Project
from actors.worktrees.trees import Trees
from bus.messages import Refusal
from wrappers.failures import explain
from wrappers.harness import Harness, Mode
from wrappers.store import StoreReader


class Machine(Struct, frozen=True):
    runs: Path
    """Holds a folder for each agent process."""
    terminals: Path
    """Holds the scrollback of each session that has had a terminal."""
    published: Path
    """Holds a folder for each file that an agent has published."""
    registry: Harnesses
    environment: Mapping[str, str]
    """What agents inherit."""
    watcher: SpoolWatcher
    seats: Seats
    attachments: AttachmentStore
    trees: Trees
    projects: Mapping[str, Project]
    """By their real paths."""
    snapshots: Stores
    disk: Disk
    idle_minutes: float
    """After which an agent with nothing to do is ended. 0 means never."""
    guard: GuardSettings
    auto_resume: AutoResume
    accounts: AccountStore
    budgets: Book
    notification_seconds: float
    """The least time between two batches of a session's notifications."""
    run_settings: RunSettings
    plugins: Shelf
    channel: ToolChannel | None
    """None if it is turned off."""
    _readers: dict[str, StoreReader] = {}

    @property
    def harnesses(self) -> Mapping[str, Harness]:
        return self.registry.offered()

    def harness(self, harness_id: str) -> Harness:
        return self.registry.find(harness_id)

    def with_stores(self) -> dict[str, Harness]:
        return {id: harness for id, harness in self.harnesses.items() if harness.store}

    def store_reader(self, harness_id: str) -> StoreReader:
        """One serves all actors, since it may remember its way through long conversations."""
        reader = self._readers.get(harness_id)
        if reader is None or self.harnesses.get(harness_id, reader.harness) is not reader.harness:  # or it was updated
            reader = self._readers[harness_id] = self.harness(harness_id).store_reader(self.environment)
        return reader

    def choose_mode(self, harness_id: str, wanted: Mode | None) -> Mode:
        harness = self.harness(harness_id)
        mode = wanted or harness.modes[0]
        if mode not in harness.modes:
            raise Refusal("unsupported", f"{harness.name} has no {mode} mode.")
        if mode == "terminal" and harness.terminal and (obstacle := harness.terminal.obstacle(self.environment)):
            raise Refusal("unsupported", obstacle)
        return mode

    def check_can_start(self, harness_id: str, cwd: str) -> None:
        harness = self.harness(harness_id)
        self.disk.admit()
        if not os.path.isdir(cwd):
            problem = f"{cwd} is not a folder." if os.path.exists(cwd) else f"The folder {cwd} does not exist."
            raise Refusal("no_folder", problem)
        if not os.access(cwd, os.X_OK):
            raise Refusal("no_folder", f"The folder {cwd} may not be entered.")
        if harness.plugin:
            self.plugins.checked_folder(self.plugins.find(harness.plugin))
        if not harness.locate(self.environment):
            failure = explain(harness, "not_installed")
            raise Refusal(failure.code, f"{failure.text} {failure.hint}")


def absolute_folder(folder: str) -> str:
    if "\0" in folder or not os.path.isabs(expanded := os.path.expanduser(folder)):
        raise Refusal("no_folder", f"The folder {folder!r} is not an absolute path.")
    return os.path.realpath(expanded)
