"""``outrider actors``."""

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show_table


@click.command()
@click.option("--host", metavar="NAME", help="Default: the one that answers.")
@json_option
@with_api
def actors(api: Api, host: str | None, as_json: bool) -> None:
    """List a host's actors and their mailboxes."""
    columns = ["address", "kind", "state", "mailbox", "handled", "restarts", "last_failure"]
    show_table(api.get("/actors", host=host), as_json, columns)
