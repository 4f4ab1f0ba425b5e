"""Finds the plugins and skills that Codex loads in every project."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from wrappers.addon_survey import Package, Survey, children
from wrappers.codex.terminal import home_of

MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json")
DEPTH = 6


class Switch(Struct):
    """Of a plugin, or of the skill with this name or path."""

    enabled: bool = True
    name: str | None = None
    path: str | None = None


class Skills(Struct):
    config: list[Switch] = []


class Config(Struct):
    plugins: dict[str, Switch] = {}
    skills: Skills | None = None


def find(survey: Survey, environment: Mapping[str, str]) -> None:
    home = home_of(environment)
    config = survey.read("plugin", home / "config.toml", Config, tomllib.loads) or Config()
    off = {each.name or each.path for each in (config.skills or Skills()).config if not each.enabled}
    survey.skill_is_off = lambda name, path: bool(off & {name, str(path), str(path.resolve())})
    survey.skill_needs = ("description",)
    for root in (home, Path(environment.get("HOME", ""), ".agents")):
        survey.skills(root / "skills", DEPTH)
    for plugin_id, switch in config.plugins.items():
        name, _, marketplace = plugin_id.partition("@")
        if versions := children(home / "plugins/cache" / marketplace / name):
            folder = max(versions, key=_precedence)
            manifests = (survey.read("plugin", folder / each, Package) for each in MANIFESTS)
            survey.plugin(plugin_id, folder, next(filter(None, manifests), Package()), switch.enabled)


def _precedence(version: Path) -> tuple[bool, list[int]]:
    return version.name == "local", [int(number) for number in re.findall("[0-9]+", version.name)]
