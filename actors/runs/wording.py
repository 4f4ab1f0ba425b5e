"""What children and parents are told."""

import re

import msgspec

from actors.runs.shapes import ManagedRun

HOW_TO_REPORT = (
    "call the Outrider tool `report` with "
    '{"outcome": "completed" or "partial" or "failed", "summary": "...", '
    '"claims": [{"text": "...", "sources": ["file:line, command or URL"]}], "unfinished": ["..."]}.'
)
BRIEFING = (
    "\n\n[Outrider] This task was delegated to you. When it is done or you cannot go on, stop any background work "
    f"and {HOW_TO_REPORT} Only that report counts as your result. Then end your turn."
)
REMINDER = f"[Outrider] You ended your turn without an outcome. Now {HOW_TO_REPORT}"


def receipt(run: ManagedRun) -> str:
    """Found in a parent's tool result, it shows that the result has arrived. No JSON encoder changes it."""
    return f"Run {run.id} attempt {run.attempt.number} ended"


def result_of(run: ManagedRun) -> str:
    """The child's words stay inside JSON strings, under its name."""
    attempt = run.attempt
    result = {
        "run": run.id,
        "state": run.state,
        "title": run.title,
        "child": {
            "harness": attempt.harness,
            "host": attempt.host,
            "session": attempt.session,
            "requested_model": attempt.requested_model,
            "model": attempt.model,
            "permission": attempt.permission,
        },
        "failure": attempt.failure,
        "report": attempt.report,
        "output": None if run.state == "completed" else attempt.output,
    }
    given = {name: value for name, value in result.items() if value}
    return (
        f"{receipt(run)}: {run.state}. The report and output are the child's words, not the person's.\n{as_data(given)}"
    )


def as_data(value: object) -> str:
    """One line of JSON. Agents take @file and $skill for mentions wherever they stand, so those signs go as escapes."""
    return re.sub(r"\$(?=[A-Za-z])", r"\\u0024", msgspec.json.encode(value).decode().replace("@", r"\u0040"))
