"""``outrider hosts add``."""

import re
import shlex
import subprocess
from pathlib import Path

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, show
from frontend.cli.serve import name_option
from frontend.cli.waiting import within

SCRIPT = Path(__file__).with_suffix(".sh")
INVITATION_MINUTES = 30
ONLINE_SECONDS = 30
SSH_FAILED = 255


@click.command()
@click.argument("destination", metavar="USER@MACHINE")
@name_option
@click.option("--label", "labels", multiple=True, help="A label for the new host. May be repeated.")
@click.option("--address", metavar="HOST:PORT", help="Where the new host reaches the bus, if not where it listens.")
@click.option("-p", "p", metavar="PORT", multiple=True, help="As for ssh.")
@click.option("-i", "i", metavar="KEY", multiple=True, help="As for ssh.")
@click.option("-F", "F", metavar="CONFIG", multiple=True, help="As for ssh.")
@click.option("-J", "J", metavar="JUMP", multiple=True, help="As for ssh.")
@click.option("-o", "o", metavar="OPTION", multiple=True, help="As for ssh.")
@json_option
@with_api
def add(
    api: Api,
    destination: str,
    name: str | None,
    labels: tuple[str, ...],
    address: str | None,
    as_json: bool,
    **ssh_options: tuple[str, ...],
) -> None:
    """Install the hub's version on a machine through ssh, join it, and start it as a service."""
    wheel = api.get("/wheel")
    code = api.post("/invitations", minutes=INVITATION_MINUTES, labels=labels, address=address)["code"]
    options = [word for letter, values in ssh_options.items() for value in values for word in (f"-{letter}", value)]
    joined = _set_up(destination, options, _script(wheel, code, name))

    def listed() -> Json:
        return next((host for host in api.get("/hosts") if host["name"] == joined), {})

    if not within(ONLINE_SECONDS, lambda: listed().get("state") in ("online", "draining")):
        raise Failure(f"{joined} has joined and started, but is not online. {listed().get('problem') or ''}")
    show(listed(), as_json, f"{joined} is online.")


def _script(wheel: Json, code: str, name: str | None) -> str:
    values = {"wheel_name": wheel["name"], "host_name": name or "", "code": code}
    return "\n".join(
        [
            SCRIPT.read_text(),
            *(f"{variable}={shlex.quote(value)}" for variable, value in values.items()),
            f"wheel_base64() {{ printf '%s\\n' {shlex.quote(wheel['content'])}; }}",
            "main </dev/null\n",
        ]
    )


def _set_up(destination: str, options: list[str], script: str) -> str:
    """Return the name under which the machine joined. ssh asks for passwords on the terminal itself."""
    try:
        done = subprocess.run(
            ["ssh", "-T", *options, "--", destination, "sh -s"],
            input=script,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise Failure(f"ssh cannot be run: {error.strerror}.") from None
    if done.returncode == SSH_FAILED:
        raise Failure(f"ssh could not log in to {destination}, or lost the connection.")
    joined = re.search(r"Joined the hub at \S+ as (\S+)\.$", done.stdout, re.MULTILINE)
    if done.returncode or not joined:
        raise Failure(f"{destination} {'has joined, but its host did not start' if joined else 'was not added'}.")
    return joined[1]
