"""Finds the plugins and skills that Claude Code loads in every project."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from wrappers.addon_survey import Package, Survey, children
from wrappers.claude.terminal import config_folder

MANIFEST = ".claude-plugin/plugin.json"


class Settings(Struct, rename="camel"):
    enabled_plugins: dict[str, object] = {}
    skill_overrides: dict[str, object] = {}


class Installation(Struct, rename="camel"):
    install_path: str
    scope: str = "user"


class Installations(Struct):
    plugins: dict[str, list[Installation]] = {}


def find(survey: Survey, environment: Mapping[str, str]) -> None:
    home = config_folder(environment)
    settings = survey.read("plugin", home / "settings.json", Settings) or Settings()
    survey.skill_is_off = lambda name, path: settings.skill_overrides.get(path.parent.name) == "off"
    for folder in children(home / "skills"):
        enabled = True
        if about := survey.read("plugin", folder / MANIFEST, Package):
            plugin_id = f"{about.name or folder.name}@skills-dir"
            enabled = bool(settings.enabled_plugins.get(plugin_id, True))
            about.skills = []  # `claude plugin init` declares the folder itself, whose skill has no prefix
            survey.plugin(plugin_id, folder, about, enabled)
        survey.skills(folder, depth=0, enabled=enabled)
    index = survey.read("plugin", home / "plugins/installed_plugins.json", Installations) or Installations()
    for plugin_id, installations in index.plugins.items():
        for folder in (Path(each.install_path) for each in installations if each.scope in ("user", "managed")):
            about = survey.read("plugin", folder / MANIFEST, Package) or Package()
            survey.plugin(plugin_id, folder, about, bool(settings.enabled_plugins.get(plugin_id)))
