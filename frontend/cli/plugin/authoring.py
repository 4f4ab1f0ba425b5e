"""The commands of a plugin's author, which need no host. The package reader is imported late, for the others' sake."""

import fnmatch
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from frontend.cli.api import Failure
from frontend.cli.files import replacing
from frontend.cli.output import json_option, plain, show
from frontend.cli.plugin import wording
from frontend.cli.plugin.common import id_argument, using_files
from gateway.version import VERSION

if TYPE_CHECKING:
    from wrappers.plugin.package import Package

folder_argument = click.argument("folder", type=click.Path(path_type=Path), default=".")


@click.command()
@id_argument
@click.option("--level", type=click.Choice(list(wording.LEVELS)), default="sandboxed", show_default=True)
@json_option
def new(plugin_id: str, level: str, as_json: bool) -> None:
    """Write a working plugin of a level of trust into the folder ID."""
    from wrappers.plugin.templates import from_template

    with using_files():
        package = from_template(level, plugin_id)
        if os.path.lexists(plugin_id):
            raise Failure(f"{plugin_id} exists already.", "exists")
        package.write(Path(plugin_id))
    files = sorted(package.files)
    lines = [*(f"{plugin_id}/{name}" for name in files), f"Try it with `outrider plugin install {plugin_id}`."]
    show({"id": plugin_id, "folder": os.path.abspath(plugin_id), "files": files}, as_json, "\n".join(lines))


@click.command()
@folder_argument
@click.option("--no-run", is_flag=True, help="Leave out the conformance suite, so that none of the plugin's code runs.")
@json_option
def check(folder: Path, no_run: bool, as_json: bool) -> None:
    """Check a plugin's folder or zip, as installing would.

    A harness plugin is also RUN, with its agent, through the conformance suite.
    """
    package, verdicts = _checked(folder), []
    manifest = package.manifest
    if "harness" in manifest.trust and not no_run:
        from frontend.cli.plugin.conformance import check_harnesses

        for verdict in check_harnesses(folder, manifest):
            line = f"{verdict.outcome:<8} {verdict.harness}: {verdict.check}  {verdict.reason}"
            click.echo(plain(line.strip()), err=as_json)
            verdicts.append(verdict._asdict())
    failures = sum(verdict["outcome"] == "failed" for verdict in verdicts)
    checked = {"id": manifest.id, "version": manifest.version, "trust": manifest.trust, "digest": package.digest}
    passed = f"{manifest.id} {manifest.version} passes. Its content hash is {package.digest}."
    show({**checked, "conformance": verdicts}, as_json, "" if failures else passed)
    if failures:
        raise Failure(f"{manifest.id} failed {failures} of the conformance checks.")


@click.command()
@folder_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Default: ID-VERSION.zip.")
@json_option
def pack(folder: Path, output: Path | None, as_json: bool) -> None:
    """Check a plugin's manifest, and write the plugin as a zip. The same files always give the same zip."""
    found = _checked(folder)
    output = output or Path(f"{found.manifest.id}-{found.manifest.version}.zip")
    target = output.resolve()
    zips = {os.path.relpath(target, folder.resolve()), *fnmatch.filter(found.files, f"{found.manifest.id}-*.zip")}
    package = replace(found, files={name: file for name, file in found.files.items() if name not in zips})
    try:
        with replacing(target) as file:
            file.write(package.pack())
    except OSError as error:
        raise Failure(f"{output}: {error.strerror}.") from None
    show({"path": str(target), "digest": package.digest, "files": sorted(package.files)}, as_json, str(output))


@click.command()
@json_option
def schema(as_json: bool) -> None:
    """Print the JSON Schema of outrider-plugin.json. With --json, on one line."""
    from wrappers.plugin.schema import manifest_schema

    found = manifest_schema()
    show(found, as_json, json.dumps(found, indent=2))


def _checked(path: Path) -> "Package":
    from wrappers.plugin.checks import check_publisher, misfit
    from wrappers.plugin.package import read_package
    from wrappers.registry import RESERVED

    with using_files():
        package = read_package(path)
        check_publisher(package.manifest)
    if problem := misfit(package.manifest, VERSION):
        raise Failure(problem)
    for index, harness in enumerate(package.manifest.contributes.harnesses):
        if any(harness.id == each.id for each in RESERVED):
            raise Failure(f"contributes.harnesses[{index}].id: Outrider has a harness {harness.id!r} of its own.")
    program = (package.manifest.server or [""])[0]
    file = package.files.get(os.path.normpath(program))
    if "/" in program and not os.path.isabs(program) and not (file and file.executable):
        raise Failure(f"server[0]: the plugin has no executable file {program!r}.")
    return package
