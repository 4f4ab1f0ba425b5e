"""Finds the plugins and skills that OpenCode loads in every project."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from wrappers.addon_survey import Package, Survey, children
from wrappers.jsonc import parse_jsonc

DEPTH = 6


class Skills(Struct):
    paths: list[str] = []


class Config(Struct):
    plugin: list[str | tuple[str, object]] = []  # a package or a path, perhaps with its options
    skills: Skills | None = None


def find(survey: Survey, environment: Mapping[str, str]) -> None:
    home = Path(environment.get("HOME", ""))
    folders = [Path(environment.get("XDG_CONFIG_HOME") or home / ".config", "opencode"), home / ".opencode"]
    folders += [Path(chosen)] if (chosen := environment.get("OPENCODE_CONFIG_DIR")) else []
    files = [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]
    files += [Path(chosen)] if (chosen := environment.get("OPENCODE_CONFIG")) else []
    roots = [home / ".claude/skills", home / ".agents/skills"]
    for file in (folders[0] / "config.json", *files):
        config = survey.read("plugin", file, Config, parse_jsonc) or Config()
        for entry in config.plugin:
            survey.add("plugin", entry if isinstance(entry, str) else entry[0], file, Package())
        # A relative path starts at the project.
        paths = (config.skills or Skills()).paths
        roots += [home / path.removeprefix("~/") for path in paths if path.startswith(("/", "~/"))]
    for folder in folders:
        roots += [folder / "skill", folder / "skills"]
        for script in (*children(folder / "plugin"), *children(folder / "plugins")):
            if script.suffix in (".js", ".ts"):
                survey.add("plugin", script.name, script, Package())
    survey.skill_needs = ("name",)
    for root in roots:
        survey.skills(root, DEPTH)
