"""The descriptor of a harness that a plugin adds. It follows from the manifest, so listing starts no process."""

from pathlib import Path

from msgspec.structs import replace

from wrappers.acp import acp_harness
from wrappers.harness import Harness, Launch
from wrappers.plugin.contributions import PluginHarness
from wrappers.plugin.manifest import Manifest
from wrappers.timeline.facts import Capabilities

FOLDER = "${plugin}"
FOLDER_VARIABLE = "OUTRIDER_PLUGIN_FOLDER"


def plugin_harness(manifest: Manifest, declared: PluginHarness, folder: Path) -> Harness:
    """An agent works in its session's folder, so the plugin's files are given their whole paths."""
    program, *arguments = (word.replace(FOLDER, str(folder)) for word in declared.command)
    name = manifest.contributes.translations.get("en", {}).get(declared.name, declared.name)
    harness = replace(
        acp_harness(declared.id, name, [str(folder / program) if program.startswith("./") else program]),
        plugin=manifest.id,
        launch=lambda start, environment: Launch(tuple(arguments), {FOLDER_VARIABLE: str(folder)}),
        capabilities=Capabilities(**dict.fromkeys(declared.capabilities, True)),
        install_hint=declared.install_hint or f"The plugin {manifest.id} needs it.",
    )
    if declared.protocol == "acp":
        return harness
    return replace(harness, wrapper="wrappers.plugin.wrapper:PluginWrapper", teach=None, store=None)
