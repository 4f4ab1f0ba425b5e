"""Changes to the shelf's files. Replacing the index is the one step that counts, so each is whole or not made."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from actors.machine import Machine
from actors.plugins.confinement import confinement
from actors.plugins.messages import Stock, SupplyPlugins
from actors.plugins.shelf import Installed, Shelf
from actors.session.agent import read_launch
from bus.messages import Refusal
from wrappers.plugin.checks import misfit
from wrappers.plugin.harness import FOLDER_VARIABLE
from wrappers.plugin.manifest import Manifest
from wrappers.plugin.package import Package, read_zip


def check_fits(machine: Machine, manifest: Manifest) -> None:
    if problem := misfit(manifest, machine.plugins.version):
        raise Refusal("bad_plugin", problem)
    machine.registry.check_free(manifest)


def unpack(machine: Machine, plugin: Installed, package: Package) -> None:
    if machine.plugins.is_intact(plugin):
        return
    machine.disk.admit(sum(len(file.content) for file in package.files.values()))
    folder = machine.plugins.folder(plugin)
    draft = folder.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        package.write(draft)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def commit(machine: Machine, installed: Mapping[str, Installed]) -> None:
    """Save, and delete what no plugin or running agent has any longer, also what a crash left."""
    shelf = machine.plugins
    shelf.check_usable()
    for id in installed.keys() - shelf.installed.keys():  # the server of a removed namesake may have written on
        _delete_data(shelf, id)
    removed = shelf.installed.keys() - installed.keys()
    shelf.save(installed)
    for id in removed:
        _delete_data(shelf, id)
    unused = set(shelf.root.glob("packages/*")) - {shelf.folder(plugin) for plugin in installed.values()}
    for folder in unused - _in_use_by_agents(machine.runs):
        shutil.rmtree(folder, ignore_errors=True)


def _delete_data(shelf: Shelf, plugin_id: str) -> None:
    shelf.storage(plugin_id).unlink(missing_ok=True)
    shutil.rmtree(shelf.data(plugin_id), ignore_errors=True)


def _in_use_by_agents(runs: Path) -> set[Path]:
    launches = filter(None, map(read_launch, runs.iterdir()))
    return {Path(folder) for launch in launches if (folder := launch.environment.get(FOLDER_VARIABLE))}


def take_supply(machine: Machine, supply: SupplyPlugins) -> tuple[dict[str, Installed], Stock]:
    """Return what a host's shelf is to hold, and the answer for its hub."""
    shelf = machine.plugins
    shelf.check_usable()
    own = {id: plugin for id, plugin in shelf.installed.items() if not plugin.from_hub}
    package = read_zip(supply.package) if supply.package else None
    supplied, lacking, problems = {}, [], {}
    for plugin in supply.plugins:
        id, present = plugin.manifest.id, shelf.installed.get(plugin.manifest.id)
        try:
            if id in own:
                raise Refusal("conflict", "That host has a plugin of its own with this id.")
            check_fits(machine, plugin.manifest)
            if package and package.digest == plugin.digest:
                unpack(machine, plugin, package)
            if shelf.is_intact(plugin):
                supplied[id] = replace(plugin, here=True, hosts=(), from_hub=True, checked_with=shelf.version)
                continue
            lacking.append(id)
        except Refusal as refusal:
            problems[id] = refusal.reason
        if present and present.from_hub:  # so that its data stays
            supplied[id] = replace(present, enabled=present.enabled and plugin.enabled)
    has_server = any(plugin.manifest.server for plugin in supply.plugins)
    return own | supplied, Stock(tuple(lacking), problems, has_server and confinement(machine.environment).confined)
