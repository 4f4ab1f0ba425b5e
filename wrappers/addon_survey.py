"""Reads the files of an agent's plugins and skills. One that is broken becomes an entry that says so."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, convert

from wrappers.addons import Addon, AddonKind

Shape = TypeVar("Shape")

MAX_FILE = 1024 * 1024
MAX_HEAD = 16 * 1024
MAX_FOLDERS = 2_000
MAX_DECLARED = 100
MAX_ADDONS = 1_000
MAX_TEXT = 500
SKILL = "SKILL.md"
_FRONT_MATTER = re.compile(r"---\n(.*?\n)---", re.DOTALL)


class Package(Struct):
    """What the manifests of all the agents have in common."""

    name: str = ""
    version: str = ""
    description: str = ""
    skills: str | list[str] = []


class Survey:
    def __init__(self) -> None:
        self.found: list[Addon] = []
        self._seen: set[Path] = set()
        self.skill_is_off: Callable[[str, Path], bool] = lambda name, path: False
        self.skill_needs: tuple[str, ...] = ()
        """The fields without which the agent ignores a skill."""

    def add(self, kind: AddonKind, name: str, path: Path, about: Package, enabled: bool = True) -> None:
        name, description, version = (_shown(text) for text in (name, about.description, about.version))
        self._keep(Addon(kind, name, _shown(str(path)), description, version, enabled))

    def read(
        self, kind: AddonKind, path: Path, shape: type[Shape], parse: Callable[[str], Any] = json.loads
    ) -> Shape | None:
        """None if there is no such file, or if it is broken."""
        try:
            if not path.is_file():  # opening a FIFO would never return
                return None
            with path.open("rb") as file:
                content = file.read(MAX_HEAD if path.name == SKILL else MAX_FILE + 1)
            if len(content) > MAX_FILE:
                raise ValueError(f"It is larger than {MAX_FILE // 1024} KB.")
            return convert(parse(content.decode("utf-8-sig", "replace")), shape)
        except (OSError, ValueError, RecursionError) as error:
            name = _shown(f"{path.parent.name}/{path.name}")
            self._keep(Addon(kind, name, _shown(str(path)), enabled=False, problem=_shown(str(error))))
            return None

    def skills(self, root: Path, depth: int = 1, prefix: str = "", enabled: bool = True) -> None:
        """Add the skills that lie at most ``depth`` folders below ``root``."""
        for folder in islice(_folders(root, depth), MAX_FOLDERS):
            if self._is_new(path := folder / SKILL) and (skill := self.read("skill", path, Package, self._parse_skill)):
                name = prefix + (skill.name or folder.name)
                self.add("skill", name, path, skill, enabled and not self.skill_is_off(name, path))

    def plugin(self, plugin_id: str, folder: Path, about: Package, enabled: bool) -> None:
        """Add one in the layout that Claude Code and Codex share, with its skills."""
        self.add("plugin", plugin_id, folder, about, enabled)
        declared = [about.skills] if isinstance(about.skills, str) else about.skills
        for root in ("skills", *declared[:MAX_DECLARED]):
            self.skills(folder / root, prefix=f"{plugin_id.partition('@')[0]}:", enabled=enabled)

    def _is_new(self, skill: Path) -> bool:
        """People link one skill into the folders of several agents, and some agents read each other's."""
        if len(self.found) >= MAX_ADDONS or not os.path.isfile(skill) or (real := skill.resolve()) in self._seen:
            return False
        self._seen.add(real)
        return True

    def _parse_skill(self, text: str) -> dict[str, str]:
        fields = front_matter(text)
        if missing := [field for field in self.skill_needs if not fields.get(field)]:
            raise ValueError(f"Its front matter has no {' and no '.join(missing)}.")
        return fields

    def _keep(self, addon: Addon) -> None:
        if len(self.found) < MAX_ADDONS:
            self.found.append(addon)


def children(folder: Path) -> list[Path]:
    """Those that are not hidden. A folder that cannot be listed has none."""
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        return sorted(folder / entry.name for entry in islice(entries, MAX_FOLDERS) if not entry.name.startswith("."))
    return []


def front_matter(text: str) -> dict[str, str]:
    """A skill's name and description. The agents take text that a YAML parser refuses, such as `Use when: it rains`."""
    block = _FRONT_MATTER.match(text.replace("\r\n", "\n"))
    fields = re.findall(r"^(name|description):(.*(?:\n(?:[ \t].*)?$)*)", block[1] if block else "", re.MULTILINE)
    return {key: _scalar(" ".join(value.split())) for key, value in fields}


def _scalar(value: str) -> str:
    if quoted := re.fullmatch(r"'(.*)'", value):
        return quoted[1].replace("''", "'")
    if quoted := re.fullmatch(r'"(.*)"', value):
        return re.sub(r'\\(["\\])', r"\1", quoted[1])
    return re.sub(r"^[>|][+-]?( |$)", "", value)


def _folders(root: Path, depth: int) -> Iterator[Path]:
    yield root
    for child in children(root) if depth else ():
        if os.path.isdir(child):
            yield from _folders(child, depth - 1)


def _shown(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8, and JSON half a character."""
    return text[:MAX_TEXT].encode(errors="replace").decode()
