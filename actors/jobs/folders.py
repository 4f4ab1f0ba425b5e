"""The name of a command's run folder, from which the guard and the local socket tell whose it is."""

from pathlib import Path


def folder_name(job: str, run: int, owner: str | None) -> str:
    """The stem is taken for the caller's session. ``job-ID`` is none, so the person's own job may do nothing."""
    return f"{owner or f'job-{job}'}.{job}-{run}"


def job_of(folder: Path) -> str:
    return folder.suffix[1:].rpartition("-")[0]
