"""What a timeline knows of the snapshots that its session takes of the folder."""

from msgspec import Struct

from wrappers.timeline.items import Turn


class SnapshotState(Struct):
    first: str | None = None
    latest: str | None = None  # during a turn, the one that it starts from
    due: bool = False  # the open turn has yet to get one of its own
    acted: bool = False  # the open turn has called a tool, so a later snapshot is not of its start
    ended: list[Turn] = []  # those that wait for the snapshot of their end
    problem: str | None = None  # why the last one failed

    def begin_turn(self) -> None:
        self.due, self.acted = True, False

    def end_turn(self, turn: Turn) -> None:
        self.due = False
        if turn.snapshot:
            self.ended.append(turn)
