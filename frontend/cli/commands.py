"""``outrider commands``."""

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show_table


@click.command()
@click.argument("session")
@json_option
@with_api
def commands(api: Api, session: str, as_json: bool) -> None:
    """List the slash commands of a session's agent. To run one, send /NAME as a prompt."""
    offered = api.get(f"/sessions/{api.get('/find', session=session)['id']}/commands")
    show_table(offered, as_json, ["name", "hint", "description"])
