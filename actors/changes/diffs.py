"""Reads what git says of the difference between two snapshots."""

from collections.abc import Sequence

from actors.changes.shapes import Difference, FileChange, FileVersion, Kind, Patch, Status

MAX_LISTED = 2_000
MAX_PATCH = 512 * 1024
STATUSES: dict[str, Status] = {"A": "added", "D": "deleted", "M": "modified", "T": "modified", "R": "renamed"}
KINDS: dict[str, Kind] = {"100644": "file", "100755": "executable", "120000": "symlink"}

Changes = dict[bytes, FileChange]
"""By the exact name."""


def parse_changes(output: Sequence[bytes]) -> Changes:
    """Read the fields of ``diff-tree -z --raw --numstat``: each file's versions and names, then each file's counts."""
    fields, heads = iter(output), []
    field = next(fields, b"")
    while field.startswith(b":"):
        head = field[1:].decode().split()
        heads.append((head, next(fields) if head[-1].startswith("R") else None, next(fields)))
        field = next(fields, b"")
    changes = {}
    for (old_mode, new_mode, old_blob, new_blob, status), old_path, path in heads:
        added, removed, _ = field.split(b"\t", 2)
        binary = added == b"-"
        changes[path] = FileChange(
            path=shown(path),
            status=STATUSES[status[0]],
            added=0 if binary else int(added),
            removed=0 if binary else int(removed),
            binary=binary,
            old=_version(old_blob, old_mode),
            new=_version(new_blob, new_mode),
            old_path=shown(old_path) if old_path else None,
        )
        for _name in range(3 if old_path else 1):  # the counts of a renamed file are followed by both its names
            field = next(fields, b"")
    return changes


def sum_up(changes: Changes) -> Difference:
    files = tuple(changes.values())
    return Difference(
        files[:MAX_LISTED], len(files), sum(file.added for file in files), sum(file.removed for file in files)
    )


def parse_patch(output: bytes) -> Patch:
    """``output`` is cut off at ``MAX_PATCH``."""
    start = output.find(b"\n@@ ") + 1
    return Patch(shown(output[start : output.rfind(b"\n") + 1]) if start else "", cut=len(output) >= MAX_PATCH)


def shown(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def _version(blob: str, mode: str) -> FileVersion | None:
    return FileVersion(blob, KINDS[mode]) if mode in KINDS else None
