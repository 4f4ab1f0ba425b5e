"""Checks that the parts of a manifest agree with each other, with the plugin's files, and with Outrider."""

from collections.abc import Iterator, Mapping
from typing import Any

from wrappers.documents import BadEntry, Keys
from wrappers.plugin.contributions import PluginSetting, Value
from wrappers.plugin.manifest import BadPlugin, Manifest

OWN_PUBLISHER = "outrider"
MAX_SETTING = 10_000
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
FRAMES = ("panes", "sidebar_panels", "viewers", "item_renderers")
SERVED = ("tools", "routes", "messages", "operations", "background")
REFERENCES = {
    ("commands", "pane"): "panes",
    ("commands", "operation"): "operations",
    ("menus", "command"): "commands",
    ("key_bindings", "command"): "commands",
    ("status_chips", "command"): "commands",
}
"""The fields that hold the id of another contribution."""
IDENTITIES = {
    **dict.fromkeys((*FRAMES, "harnesses", "commands", "status_chips", "settings", "themes", "operations"), ("id",)),
    **dict.fromkeys(("slash_commands", "tools"), ("name",)),
    "routes": ("method", "path"),
}


def check_manifest(manifest: Manifest, files: Mapping[str, bool]) -> None:
    """``files`` says of each of the plugin's files whether it is executable."""
    _check_engines(manifest)
    _check_identities(manifest)
    _check_references(manifest)
    _check_files(manifest, files)
    _check_programs(manifest, files)
    _check_server(manifest)
    for keys, setting in _entries(manifest, "settings"):
        if setting.secret and setting.default != "":
            raise BadEntry([*keys, "default"], 'the default of a secret must be "", since anyone can read it')
        if problem := setting_problem(setting, setting.default):
            raise BadEntry([*keys, "default"], problem)


def check_publisher(manifest: Manifest) -> None:
    if manifest.id.startswith(f"{OWN_PUBLISHER}."):
        raise BadPlugin(f"id: the publisher {OWN_PUBLISHER} is kept for the plugins that come with Outrider.")


def misfit(manifest: Manifest, version: str) -> str | None:
    """Say why a plugin does not work with this version of Outrider, if it does not."""
    from packaging.specifiers import SpecifierSet

    if SpecifierSet(wanted := manifest.engines.outrider).contains(version, prereleases=True):
        return None
    return f"engines.outrider: {manifest.id} {manifest.version} needs Outrider {wanted}, and this is {version}."


def setting_problem(setting: PluginSetting, value: Value) -> str | None:
    kind = type(setting.default)
    if type(value) is not kind and (type(value), kind) != (int, float):
        return f"it must be {KINDS[kind]}"
    if setting.choices and value not in setting.choices:
        return f"it must be one of {', '.join(setting.choices)}"
    if isinstance(value, str) and len(value) > MAX_SETTING:
        return f"it may have {MAX_SETTING:,} characters"
    return None


def _entries(manifest: Manifest, kind: str) -> Iterator[tuple[Keys, Any]]:
    return ((("contributes", kind, index), entry) for index, entry in enumerate(getattr(manifest.contributes, kind)))


def _check_engines(manifest: Manifest) -> None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        SpecifierSet(manifest.engines.outrider)
    except InvalidSpecifier:
        raise BadEntry(("engines", "outrider"), "write a range of versions, such as >=0.2,<1") from None


def _check_identities(manifest: Manifest) -> None:
    for kind, fields in IDENTITIES.items():
        seen = set()
        for keys, entry in _entries(manifest, kind):
            if (identity := " ".join(getattr(entry, field) for field in fields)) in seen:
                raise BadEntry([*keys, fields[-1]], f"{identity!r} is there twice")
            seen.add(identity)


def _check_references(manifest: Manifest) -> None:
    for (kind, field), named in REFERENCES.items():
        known = {None, *(entry.id for _, entry in _entries(manifest, named))}
        for keys, entry in _entries(manifest, kind):
            if (name := getattr(entry, field)) not in known:
                raise BadEntry([*keys, field], f"contributes.{named} has no {name!r}")
    for keys, command in _entries(manifest, "commands"):
        if [command.pane, command.operation, command.prompt].count(None) != 2:
            raise BadEntry(keys, "give it exactly one of pane, operation and prompt")


def _check_files(manifest: Manifest, files: Mapping[str, bool]) -> None:
    pages: list[tuple[Keys, str | None]] = [
        ([*keys, "page"], frame.page) for kind in FRAMES for keys, frame in _entries(manifest, kind)
    ]
    for keys, path in [*pages, (("module",), manifest.module)]:
        if path is not None and path not in files:
            raise BadEntry(keys, f"the plugin has no file {path!r}. Give a path inside its folder, such as ui/a.html")


def _check_programs(manifest: Manifest, files: Mapping[str, bool]) -> None:
    commands = [((*keys, "command"), harness.command) for keys, harness in _entries(manifest, "harnesses")]
    for keys, command in [*commands, (("server",), manifest.server)]:
        if command and "/" in command[0] and not command[0].startswith("/"):  # any other program is the host's
            path = command[0].removeprefix("${plugin}/").removeprefix("./")
            if not files.get(path):
                problem = "is not executable" if path in files else "is not among the plugin's files"
                raise BadEntry([*keys, 0], f"{path!r} {problem}")


def _check_server(manifest: Manifest) -> None:
    if manifest.server:
        return
    needs: list[Keys] = [("contributes", kind) for kind in SERVED if getattr(manifest.contributes, kind)]
    needs += [[*keys, "protocol"] for keys, harness in _entries(manifest, "harnesses") if harness.protocol == "plugin"]
    if needs:
        raise BadEntry(needs[0], "this needs a `server`")
