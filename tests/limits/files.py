"""Limits on files, snapshots and git."""

import os
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import pytest

from actors.changes import survey
from actors.changes.stores import Stores
from actors.files.upload import Destination, Upload
from actors.mentions.listing import list_files
from actors.shipping.programs import run_unattended
from bus.messages import Refusal
from tests.limits.table import elsewhere, fits, limit, size
from tests.support.repository import git

ENVIRONMENT = {"PATH": os.environ["PATH"]}

elsewhere("A worktree's checkout and set-up", None, "tests/worktrees/test_worktrees.py", "test_a_set_up_that_runs_out")
for name, constant in {"A text in the file pane": "TEXT", "An image in the file pane": "IMAGE"}.items():
    test = "frontend/web/src/files/view/OpenFile.test.ts"
    elsewhere(name, f"files/view/OpenFile.ts:MAX_{constant}_BYTES", test, f"MAX_{constant}_BYTES + 1")


@size("An uploaded file")
def upload(rig, n):
    """All but the last byte is a hole."""
    upload = Upload(Destination(rig.folder / "large"), note := rig.folder / f"note{n}")
    os.truncate(note.readlink(), n - 1)
    try:
        upload.write(n - 1, b"x")
    finally:
        upload.discard()


@size("A path")
def path(rig, n):
    rig.get(f"/sessions/{rig.chat}/files", path="." + "/" * (n - 1))


def project_with(rig, sizes, *, repository=False):
    project = Path(mkdtemp(dir=rig.folder))
    if repository:
        git(project, "init")
    fill(project, sizes)
    return project


def fill(project, sizes):
    for number, length in enumerate(sizes):
        (project / str(number)).write_bytes(bytes(length))


def store_of(rig, project):
    return Stores(rig.folder / "changes", ENVIRONMENT).of(str(project))


def snapshot_limit(limits, of_bytes, rig, most):
    assert getattr(survey, limits)[of_bytes] == most
    rig.monkeypatch.setattr(survey, limits, shrunk := (3, 2**20))

    def snapshot(n):
        project = project_with(rig, [n] if of_bytes else [0] * n, repository=limits == "REPOSITORY_LIMITS")
        store_of(rig, project).snapshot()

    rig.refuses_past(shrunk[of_bytes], snapshot)


for place, limits in {"a repository": "REPOSITORY_LIMITS", "another folder": "PLAIN_LIMITS"}.items():
    limit(f"Files in a snapshot of {place}")(partial(snapshot_limit, limits, False))
    limit(f"New bytes in a snapshot of {place}")(partial(snapshot_limit, limits, True))


@size("Nested repositories in a snapshot", "actors.changes.survey.MAX_NESTED", shrunk=2)
def nested(rig, n):
    project = project_with(rig, [], repository=True)
    for number in range(n):
        git(project, "init", f"nested{number}")
    store_of(rig, project).snapshot()


def first_difference(rig, sizes):
    store = store_of(rig, project := project_with(rig, []))
    empty = store.snapshot()
    fill(project, sizes)
    return store.diff(empty, store.snapshot())


@fits("One file in a snapshot", "actors.changes.survey.MAX_FILE_BYTES", shrunk=2**20)
def snapshot_file(rig, n):
    return first_difference(rig, [n]).files


@fits("Files that a diff lists", "actors.changes.diffs.MAX_LISTED", shrunk=3)
def listed(rig, n):
    return len(first_difference(rig, [1] * n).files) == n


def commit(rig, files, message):
    project = project_with(rig, [1] * files, repository=True)
    git(project, "config", "user.name", "A")
    git(project, "config", "user.email", "a@example.org")
    rig.post(f"/sessions/{rig.start(cwd=str(project))}/git/commit", message=message)


@size("Files of a commit", "actors.shipping.repository.MAX_FILES", shrunk=3)
def commit_files(rig, n):
    commit(rig, n, "Add")


@size("A commit's message")
def commit_message(rig, n):
    commit(rig, 1, "𝄞" * n)


@limit("A commit, merge, push or `gh` call", "actors.shipping.programs.SECONDS")
def git_call(rig, most):
    run_unattended(ENVIRONMENT, rig.cwd, "sleep", "0.02")
    with pytest.raises(Refusal, match=r"ended after 0\.02 seconds"):
        run_unattended(ENVIRONMENT, rig.cwd, "sleep", "600", seconds=0.02)


@fits("Files that `@` mentions search", "actors.mentions.listing.MAX_FILES", shrunk=3)
def mentions(rig, n):
    return len(list_files(str(project_with(rig, [0] * n)), ENVIRONMENT)) == n
