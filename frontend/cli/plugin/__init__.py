"""``outrider plugin``."""

import click

from frontend.cli.api import listing
from frontend.cli.plugin import authoring, installing, managing, serving, settings


@click.group(
    invoke_without_command=True,
    commands=[
        *(authoring.new, authoring.check, authoring.pack, authoring.schema),
        *(installing.install, installing.update),
        *(managing.ls, managing.show_plugin, managing.enable, managing.disable, managing.hosts, managing.remove),
        *(settings.settings, serving.logs, serving.restart, serving.run, managing.addons),
    ],
)
@listing
def plugin() -> None:
    """Write, install and manage plugins. ID is a plugin's publisher.name."""
