"""Codex's reviews: what to ask for, and how the findings are shown."""

import re

from wrappers.prompt import Review
from wrappers.wrapper import Json

NO_REPORT = "Review was interrupted."
"""Also after a failure. It goes on to name a command of Codex's own interface, and the turn's end says more."""
_FINDING = re.compile(r"^- (?>(.+) — (?=/))(.+):(\d+)-(\d+)$", re.MULTILINE)


def target_of(review: Review, text: str) -> Json:
    targets: dict[str, Json] = {
        "working_tree": {"type": "uncommittedChanges"},
        "branch": {"type": "baseBranch", "branch": review.ref},
        "commit": {"type": "commit", "sha": review.ref},
        "custom": {"type": "custom", "instructions": text},
    }
    return targets[review.target]


def as_markdown(report: str, cwd: str) -> str:
    """Codex lists findings as plain text, in which Markdown would run each title, place and body together."""

    def heading(finding: re.Match[str]) -> str:
        title, path, first, last = finding.groups()
        lines = first if first == last else f"{first}-{last}"
        return f"- **{title.strip()}** · `{path.removeprefix(f'{cwd}/')}:{lines}`\n"

    return _FINDING.sub(heading, report)
