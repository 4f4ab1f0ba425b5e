"""Diffs for agents that report a file's old and new text. They are made on the loop, so their cost is bounded."""

from wrappers.timeline.items import Diff

CONTEXT_LINES = 3


def diff_between(path: str, old: str, new: str) -> Diff:
    from wrappers.comparison import Comparison

    before, after = old.splitlines(), new.splitlines()
    lines = []
    for hunk in Comparison(before, after).get_grouped_opcodes(CONTEXT_LINES):
        lines.append(f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@")
        for kind, old_start, old_end, new_start, new_end in hunk:
            lines += [(" " if kind == "equal" else "-") + line for line in before[old_start:old_end]]
            if kind != "equal":
                lines += ["+" + line for line in after[new_start:new_end]]
    return Diff(path, "\n".join(lines))


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
