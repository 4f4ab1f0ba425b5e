"""Finds the extensions and skills that Gemini CLI loads in every project."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from wrappers.addon_survey import Package, Survey, children
from wrappers.gemini.terminal import config_folder
from wrappers.jsonc import parse_jsonc


class Skills(Struct):
    enabled: bool = True
    disabled: list[str] = []


class Settings(Struct):
    skills: Skills | None = None


class Enablement(Struct):
    """Each rule is a folder's pattern, with ``!`` before it to disable."""

    overrides: list[str] = []


class Origin(Struct):
    type: str
    source: str


def find(survey: Survey, environment: Mapping[str, str]) -> None:
    home = config_folder(environment)
    skills = (survey.read("skill", home / "settings.json", Settings, parse_jsonc) or Settings()).skills or Skills()
    survey.skill_is_off = lambda name, path: not skills.enabled or name in skills.disabled
    survey.skill_needs = ("name", "description")
    for root in (home, home.with_name(".agents")):
        survey.skills(root / "skills")
    rules = survey.read("extension", home / "extensions/extension-enablement.json", dict[str, Enablement]) or {}
    for entry in children(home / "extensions"):
        origin = survey.read("extension", entry / ".gemini-extension-install.json", Origin)
        folder = Path(origin.source) if origin and origin.type == "link" else entry
        if about := survey.read("extension", folder / "gemini-extension.json", Package):
            enabled = f"!{home.parent}/*" not in rules.get(about.name, Enablement()).overrides
            survey.add("extension", about.name or entry.name, folder, about, enabled)
            survey.skills(folder / "skills", enabled=enabled)
