"""``outrider token``."""

from urllib.parse import quote

import click

from frontend.cli.api import Api, listing, with_api
from frontend.cli.output import json_option, moment, show, show_table


@click.group(invoke_without_command=True)
@listing
def token() -> None:
    """Make, list and revoke logins for scripts and browsers."""


@token.command()
@click.argument("name", default="script")
@json_option
@with_api
def create(api: Api, name: str, as_json: bool) -> None:
    """Print a new bearer token. It is shown only this once."""
    made = api.post("/logins", name=name)
    show(made, as_json, made["secret"])


@token.command()
@json_option
@with_api
def ls(api: Api, as_json: bool) -> None:
    """List tokens and logged-in browsers."""
    logins = api.get("/logins")
    for login in () if as_json else logins:
        login.update({column: login[column] and moment(login[column]) for column in ("created", "used")})
    show_table(logins, as_json, ["id", "kind", "name", "created", "used"])


@token.command()
@click.argument("login", metavar="ID")
@json_option
@with_api
def revoke(api: Api, login: str, as_json: bool) -> None:
    """Revoke a token, or log a browser out."""
    show(api.request("DELETE", f"/logins/{quote(login, safe='')}"), as_json, "")
