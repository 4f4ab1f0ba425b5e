"""``outrider serve`` and ``join``."""

import gc
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from frontend.cli.output import plain
from gateway.home import Home, StartupError

if TYPE_CHECKING:
    from gateway.config import Config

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


listen_option = click.option(
    "--listen", metavar="ADDR", callback=_checked, help="Where to serve. Default: 127.0.0.1:7433."
)
bus_option = click.option(
    "--bus", metavar="ADDR", callback=_checked, help="Be a hub, which other hosts dial at this address."
)
name_option = click.option("--name", callback=_checked, help="This host's name. Default: the machine's.")


def _absolute(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    """A service starts in another folder. Links are kept, since renewing a certificate moves them."""
    return value and os.path.abspath(value)


def tls_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--tls-self-signed", is_flag=True, help="Serve HTTPS with a certificate kept in the home."),
        click.option("--tls-key", metavar="FILE", callback=_absolute, help="The certificate's private key, in PEM."),
        click.option("--tls-cert", metavar="FILE", callback=_absolute, help="Serve HTTPS with this chain, in PEM."),
    ):
        command = option(command)
    return command


@click.command()
@listen_option
@bus_option
@name_option
@tls_options
def serve(**options: str | None) -> None:
    """Run a host in the foreground. Its agents go on when it ends."""
    with _claimed_home(options) as (home, config):
        _run(home, config, options)


@click.command()
@click.argument("code")
@name_option
@listen_option
@click.option("--no-serve", is_flag=True, help="Only enrol, and leave serving to `serve` or a service.")
def join(code: str, no_serve: bool, **options: str | None) -> None:
    """Enrol with a code from `outrider invite`, and serve. From then on, `serve` rejoins.

    CODE - reads standard input.
    """
    from gateway.config import default_name
    from gateway.membership import join_fleet

    with _claimed_home(options) as (home, config):
        joined = join_fleet(home, config, sys.stdin.readline() if code == "-" else code, default_name())
        click.echo(f"Joined the hub at {joined.address} as {joined.name}.")
        if not no_serve:
            _run(home, config, options)


@contextmanager
def _claimed_home(options: dict[str, str | None]) -> Iterator[tuple[Home, "Config"]]:
    gc.disable()  # until the host is up: collecting while it imports only takes time
    from msgspec.structs import replace

    from gateway.config import load_config

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for talkative in ("bus.net", "gateway.host", "gateway.tls"):
        logging.getLogger(talkative).setLevel(logging.INFO)
    home = Home.find()
    try:
        config = replace(load_config(home.config), **{name: value for name, value in options.items() if value})
        home.claim()
        yield home, config
    except (StartupError, OSError) as error:
        raise click.ClickException(plain(str(error))) from None


def serve_command(options: Mapping[str, object]) -> list[str]:
    """Runs whichever version is installed in this environment by then."""
    given = [
        f"--{name.replace('_', '-')}{'' if value is True else f'={value}'}" for name, value in options.items() if value
    ]
    return [sys.executable, "-I", "-m", "frontend.cli", "serve", *given]


def _run(home: Home, config: "Config", options: dict[str, str | None]) -> None:
    from gateway.host import run_host

    def announce(name: str, link: str) -> None:
        click.echo(f"Outrider serves as {name}. This link logs one browser in; `outrider url` prints another.\n{link}")

    if run_host(home, config, PAGE, announce):
        os.execv(sys.executable, serve_command(options))  # the same pid, so a service manager notices nothing
