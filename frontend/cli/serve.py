"""``outrider serve`` and ``url``."""

import logging
from pathlib import Path

import click

from frontend.cli.api import Api, Failure, with_api
from frontend.cli.output import json_option, show
from gateway.home import Home, StartupError

PAGE = Path(__file__).parents[1] / "web" / "dist"


def _checked(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    """An option has the same rules as the setting of its name."""
    from gateway.config import CHECKS

    try:
        if value is not None:
            CHECKS[option.name or ""](value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return value


@click.command()
@click.option("--listen", metavar="ADDR", callback=_checked, help="Where to serve. Default: 127.0.0.1:7433.")
@click.option("--name", callback=_checked, help="This host's name. Default: the machine's.")
def serve(**options: str | None) -> None:
    """Run a host in the foreground. Its agents go on when it ends."""
    from msgspec.structs import replace

    from gateway.config import load_config
    from gateway.host import run_host

    def announce(name: str, link: str) -> None:
        click.echo(f"Outrider serves as {name}. This link logs one browser in; `outrider url` prints another.\n{link}")

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    home = Home.find()
    try:
        config = replace(load_config(home.config), **{name: value for name, value in options.items() if value})
        run_host(home, config, PAGE, announce)
    except StartupError as error:
        raise Failure(str(error)) from None


@click.command()
@json_option
@with_api
def url(api: Api, as_json: bool) -> None:
    """Print a link that logs one browser in."""
    link = api.post("/logins/link")
    show(link, as_json, link["url"])
