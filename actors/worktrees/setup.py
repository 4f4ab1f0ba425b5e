"""Has a session's own run prepare its worktree, so that this outlives the host and ends with the run."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from actors.worktrees.shapes import Worktree
from actors.worktrees.trees import counterpart

PREPARE = Path(__file__).with_name("prepare.py")


class Project(Struct, frozen=True, forbid_unknown_fields=True):
    """What the person configured for a folder."""

    setup: Annotated[str, Meta(pattern=r"^[^\x00]*$")] = ""
    setup_seconds: Annotated[int, Meta(ge=1, le=86_400)] = 1_800


class Preparation(Struct, frozen=True):
    """What a run does before its agent starts. The run's items are those after ``last_item``."""

    tree: str
    folder: str
    project: Project
    last_item: int

    def launcher(self) -> list[str]:
        """The words to put before the agent's command."""
        setup = [self.folder, self.project.setup, str(self.project.setup_seconds)]
        return [sys.executable, "-I", "-S", str(PREPARE), self.tree, *setup]

    def is_pending(self) -> bool:
        return not os.path.exists(f"{self.tree}.ready")


def plan_preparation(tree: Worktree, projects: Mapping[str, Project], last_item: int) -> Preparation | None:
    """The nearest configured folder counts, from the session's up to the top of its repository."""
    asked = Path(tree.project)
    candidates = (str(folder) for folder in (asked, *asked.parents) if folder.is_relative_to(tree.repository))
    folder = next((folder for folder in candidates if folder in projects), tree.repository)
    preparation = Preparation(tree.path, counterpart(tree, folder), projects.get(folder, Project()), last_item)
    return preparation if preparation.is_pending() else None
