"""``outrider url``."""

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show

BLACK, WHITE = 16, 231  # of the 256 colours, which themes leave alone
LOOPBACK_ONLY = (
    "A phone cannot open this link: its address is loopback, which only this machine reaches. Serve on your network "
    "with `--listen 0.0.0.0:7433 --tls-self-signed`, or set `url` in config.toml to your proxy's address."
)


@click.command()
@click.option("--qr", is_flag=True, help="Print it as a QR code too, to pair a phone.")
@json_option
@with_api
def url(api: Api, qr: bool, as_json: bool) -> None:
    """Print a link that logs one browser in."""
    link = api.post("/logins/pairing" if qr else "/logins/link")
    if qr and not as_json:
        _print_qr(link["qr"])
    show(link, as_json, link["url"])
    if qr and link["loopback_only"]:
        click.echo(LOOPBACK_ONLY, err=True)


def _print_qr(rows: list[str]) -> None:
    """Two rows to a line, which makes the modules square, and dark on light in any colour scheme."""
    for upper, lower in zip(rows[::2], [*rows[1::2], "0" * len(rows)], strict=False):
        line = "".join(" ▄▀█"[int(top + bottom, 2)] for top, bottom in zip(upper, lower, strict=True))
        click.secho(line, fg=BLACK, bg=WHITE)
