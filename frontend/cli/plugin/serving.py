"""The commands that reach a plugin's server: ``logs``, ``restart`` and ``run``."""

import json
from collections.abc import Iterator

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.logs import limit_option, poll
from frontend.cli.output import json_option, moment, no_answer, one_line, show
from frontend.cli.plugin import common
from frontend.cli.tool import arguments_argument, parse_arguments, readable

MAX_LINES = 10_000

host_option = click.option("--host", metavar="NAME", help="Default: the plugin's first host.")


@click.command()
@common.id_argument
@host_option
@click.option("-f", "--follow", is_flag=True, help="Go on with new lines. With --json, print an object to a line.")
@limit_option
@json_option
@with_api
def logs(api: Api, plugin_id: str, host: str | None, follow: bool, limit: int, as_json: bool) -> None:
    """Print what a plugin's server wrote to standard error, and when it started and ended."""
    plugin = common.find(api, plugin_id)
    if "server" not in plugin["trust"]:
        click.echo(f"{plugin_id} has no server. What its pages print is in the browser's console.", err=True)
    path, host = common.path_of(plugin_id, "logs"), host or _first_host(plugin)
    lines, last = api.get(path, host=host, limit=min(limit, MAX_LINES)), 0
    if as_json and not follow:
        return show(lines, True, "")
    while True:
        for line in lines:
            show(line, as_json, f"{moment(line['time'])} {line['source']}: {one_line(line['text'])}")
            last = line["number"]
        if not follow:
            return None
        lines = poll(api.get, path, host=host, after=last, limit=MAX_LINES) or []


@click.command()
@common.id_argument
@host_option
@json_option
@with_api
def restart(api: Api, plugin_id: str, host: str | None, as_json: bool) -> None:
    """Start a plugin's server afresh, also one that was parked."""
    host = host or _first_host(common.find(api, plugin_id))
    server = api.post(common.path_of(plugin_id, "server", "restart", host=host))
    show(server, as_json, one_line(server_state(server)))


@click.command()
@common.id_argument
@click.argument("operation")
@arguments_argument
@host_option
@json_option
@with_api
def run(api: Api, plugin_id: str, operation: str, words: tuple[str, ...], host: str | None, as_json: bool) -> None:
    """Run one of a plugin's operations on a host, and print the result. A VALUE that starts with [ or { is JSON."""
    arguments, api.timeout = parse_arguments(words), common.PATIENCE
    path = common.path_of(plugin_id, "operations", operation, host=host or _first_host(common.find(api, plugin_id)))
    result = api.request("POST", path, json.dumps(arguments).encode())["result"]
    show(result, as_json, "" if result is None else readable(result))


def read_servers(api: Api, plugin: Json) -> Iterator[Json]:
    for host in plugin["hosts"]:
        if "server" in plugin["trust"] and host["state"] == "installed":
            try:
                yield api.get(common.path_of(plugin["id"], "server"), host=host["name"])
            except Failure as failure:
                click.echo(no_answer(host["name"], failure.message), err=True)


def server_state(server: Json) -> str:
    said = (server["reason"], server["status"]["text"], server["status"]["url"])
    return " ".join(filter(None, [f"{server['host']}: {server['state']}.", *said]))


def _first_host(plugin: Json) -> str | None:
    """That is the host that answers, if the plugin runs there."""
    return next((host["name"] for host in plugin["hosts"]), None)
