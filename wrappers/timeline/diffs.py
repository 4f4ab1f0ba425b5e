"""Diffs for agents that report a file's old and new text."""

from wrappers.timeline.items import Diff

MAX_COMPARED_LINES = 5_000  # difflib is quadratic at worst; past this, the changed middle is shown whole
CONTEXT_LINES = 3


def diff_between(path: str, old: str, new: str) -> Diff:
    import difflib

    before, after = old.splitlines(), new.splitlines()
    if len(before) + len(after) <= MAX_COMPARED_LINES:
        return Diff(path, "\n".join(list(difflib.unified_diff(before, after, n=CONTEXT_LINES, lineterm=""))[2:]))
    start = _common_length(before, after)
    end = _common_length(before[start:][::-1], after[start:][::-1])
    removed, added = before[start : len(before) - end], after[start : len(after) - end]
    header = f"@@ -{start + 1},{len(removed)} +{start + 1},{len(added)} @@"
    return Diff(path, "\n".join([header, *(f"-{line}" for line in removed), *(f"+{line}" for line in added)]))


def _common_length(left: list[str], right: list[str]) -> int:
    return next((n for n, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), min(len(left), len(right)))
