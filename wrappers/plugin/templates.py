"""The examples are also the templates of new plugins."""

import json
from pathlib import Path

from wrappers.plugin.checks import check_publisher
from wrappers.plugin.manifest import MANIFEST
from wrappers.plugin.package import File, Package, read_package

EXAMPLES = Path(__file__).parents[2] / "examples" / "plugins"
MAX_NAME = 40


def from_template(level: str, plugin_id: str) -> Package:
    """The manifest is edited as text, to keep its layout. A harness gets an id of its own, as those are shared."""
    example = read_package(EXAMPLES / level)
    manifest, text = example.manifest, example.files[MANIFEST].content.decode()
    edits = [("id", manifest.id, plugin_id), ("name", manifest.name, plugin_id.partition(".")[2])]
    edits += [("id", each.id, plugin_id.replace(".", "-")[:MAX_NAME]) for each in manifest.contributes.harnesses]
    for field, old, new in edits:
        text = text.replace(f'"{field}": {json.dumps(old)}', f'"{field}": {json.dumps(new)}', 1)
    package = Package({**example.files, MANIFEST: File(text.encode(), executable=False)})
    check_publisher(package.manifest)
    return package
