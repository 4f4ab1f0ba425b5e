"""``outrider invite`` and ``outrider hosts``."""

import json
from urllib.parse import quote

import click

from frontend.cli.add_host import add
from frontend.cli.api import Api, Failure, Json, listing, with_api
from frontend.cli.output import json_option, moment, plain, show, show_table

UPGRADE_SECONDS = 900


@click.command()
@click.option("--address", metavar="HOST:PORT", help="Where the new host reaches the bus, if not where it listens.")
@click.option("--minutes", type=float, default=15, show_default=True, help="How long the code is valid.")
@click.option("--label", "labels", multiple=True, help="A label for the new host. May be repeated.")
@json_option
@with_api
def invite(api: Api, as_json: bool, **body: object) -> None:
    """Print a code with which one host can join: `outrider join CODE`."""
    invitation = api.post("/invitations", **body)
    show(invitation, as_json, invitation["code"])
    if not as_json:
        until = moment(invitation["expires"])
        click.echo(
            f"On the other machine, run `outrider join CODE` before {until}. It dials {invitation['address']}.",
            err=True,
        )


@click.group(invoke_without_command=True)
@listing
def hosts() -> None:
    """List the hosts, or change one."""


@hosts.command()
@json_option
@with_api
def ls(api: Api, as_json: bool) -> None:
    """List the hosts."""
    listed = api.get("/hosts")
    columns = ["name", "state", "version", "round_trip", "load", "free", "agents", "sessions", "labels"]
    show_table(listed if as_json else [_row(host) for host in listed], as_json, columns)
    for host in () if as_json else listed:
        if problem := host["problem"] or (host["hub"] or {}).get("problem"):
            click.echo(plain(f"{host['name']}: {problem}"), err=True)


@hosts.command()
@click.argument("name")
@click.argument("labels", metavar="LABEL...", nargs=-1, required=True)
@click.option("--remove", is_flag=True, help="Take the labels off.")
@json_option
@with_api
def label(api: Api, name: str, labels: tuple[str, ...], remove: bool, as_json: bool) -> None:
    """Label a host, for `run --label`."""
    host = _change(api, name, {"remove_labels" if remove else "add_labels": labels})
    show(host, as_json, " ".join(host["labels"]))


@hosts.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Take new sessions again.")
@json_option
@with_api
def drain(api: Api, name: str, undo: bool, as_json: bool) -> None:
    """Start no new session on a host. Those that it has go on."""
    show(_change(api, name, {"draining": not undo}), as_json, "")


@hosts.command()
@click.argument("name")
@json_option
@with_api
def revoke(api: Api, name: str, as_json: bool) -> None:
    """Revoke a host's key, and cut its link. Its sessions go on there."""
    show(api.request("DELETE", host_path(name)), as_json, "")


@hosts.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@json_option
@with_api
def upgrade(api: Api, names: tuple[str, ...], as_json: bool) -> None:
    """Bring hosts to the hub's version one by one, by default all, and stop at a failure. Agents go on."""
    api.timeout, done = UPGRADE_SECONDS, []
    try:
        for name in names or [host["name"] for host in api.get("/hosts") if not host["local"]]:
            try:
                result = api.post(f"{host_path(name)}/upgrade")
            except Failure as failure:
                raise Failure(f"The upgrade stopped at {name}. {failure.message}", failure.code) from None
            done.append(result)
            if not as_json:
                change = f"went from {result['previous']} to" if result["changed"] else "already runs"
                click.echo(plain(f"{name} {change} {result['version']}."))
    finally:
        show(done, as_json, "")


hosts.add_command(add)


def host_path(name: str) -> str:
    return f"/hosts/{quote(name, safe='', errors='replace')}"


def _change(api: Api, name: str, change: Json) -> Json:
    host: Json = api.request("PATCH", host_path(name), json.dumps(change).encode())
    return host


def _row(host: Json) -> Json:
    vitals, round_trip = host["vitals"], host["round_trip_ms"]
    return host | {
        "round_trip": None if round_trip is None else f"{round_trip:.1f} ms",
        "load": vitals and f"{vitals['load']:.1f}/{vitals['cpus']}",
        "free": vitals and f"{vitals['memory_free_mb'] / 1024:.1f} GiB",
        "agents": vitals and f"{vitals['agents']}/{vitals['max_sessions']}",
        "labels": ",".join(host["labels"]),
    }
