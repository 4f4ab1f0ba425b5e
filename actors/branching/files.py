"""The part of a rewind that changes a session's folder."""

from actors.changes.shapes import Restoration
from actors.changes.stores import Stores
from bus.messages import Refusal
from wrappers.timeline.items import Turn
from wrappers.timeline.snapshots import SnapshotState


class Files:
    def __init__(self, stores: Stores, folder: str, state: SnapshotState) -> None:
        self._stores, self._folder, self._state = stores, folder, state

    def before(self, turn: Turn) -> str:
        if turn.snapshot is None:
            raise Refusal("no_snapshot", f"No snapshot of the files was taken before turn {turn.number}.")
        return turn.snapshot

    def preview(self, target: str) -> Restoration:
        preview = self._stores.of(self._folder).preview(target)
        self._stores.require_rest(self._folder)  # asked last, since a snapshot takes a while
        return preview

    def confirm(self, target: str, expected: str | None) -> None:
        """Refuse unless the folder is as the person last saw it."""
        if self.preview(target).present != expected:
            reason = "The files have changed meanwhile." if expected else "This changes files."
            raise Refusal("unconfirmed", f"{reason} Look at what would change, and confirm that.")

    def restore(self, target: str) -> tuple[str, str]:
        """Return the snapshots of the folder before and after. What is left alone makes that differ from the target."""
        store = self._stores.of(self._folder)
        before = store.restore(target).present
        self._state.latest = store.snapshot()
        return before, self._state.latest
