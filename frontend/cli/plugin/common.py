"""What the plugin commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote, urlencode

import click

from frontend.cli.api import Api, Failure, Json
from frontend.cli.output import one_line, show
from frontend.cli.plugin.wording import host_state, state

PATIENCE = 200.0
"""A little more than a host allows for fetching a plugin, or for a call to its server."""


def _plugin_id(context: click.Context, argument: click.Parameter, typed: str) -> str:
    """A shell completes the name of a plugin's folder with a slash."""
    if not (plugin_id := typed.rstrip("/")) or "/" in plugin_id:
        raise click.BadParameter(f"{typed!r} is not a plugin's publisher.name")
    return plugin_id


id_argument = click.argument("plugin_id", metavar="ID", callback=_plugin_id)
every_host_option = click.option("--every-host", is_flag=True, help="Run it on all hosts, also those that join later.")
trust_option = click.option("--trust-module", is_flag=True, help="Let its page module run in the page, as you.")


def path_of(*parts: str, host: str | None = None) -> str:
    path = "".join(f"/{quote(part, safe='', errors='replace')}" for part in ("plugins", *parts))
    return f"{path}?{urlencode({'host': host}, errors='replace')}" if host else path


def find(api: Api, plugin_id: str) -> Json:
    plugins: list[Json] = api.get("/plugins")
    if found := next((each for each in plugins if each["id"] == plugin_id), None):
        return found
    raise Failure(f"There is no plugin {plugin_id!r}. `outrider plugin ls` lists them.", "not_found")


def chosen_hosts(api: Api, names: tuple[str, ...], every_host: bool) -> list[str] | None:
    """A mistyped name is refused, since the host that was meant would lose the plugin's data."""
    if names and every_host:
        raise click.UsageError("Name hosts or give --every-host, not both.")
    known = [host["name"] for host in api.get("/hosts")] if names else []
    if unknown := [name for name in names if name not in (*known, "*")]:
        raise Failure(f"There is no host called {unknown[0]!r}. Known: {', '.join(known)}.", "no_host")
    return ["*"] if every_host else list(names) or None


def report(plugin: Json, as_json: bool) -> None:
    """Say how a change left a plugin, and fail if one of its hosts refused it."""
    hosts = ", ".join(host["name"] for host in plugin["hosts"]) or "no host"
    show(plugin, as_json, one_line(f"{plugin['id']} {plugin['manifest']['version']} is {state(plugin)} on {hosts}."))
    for host in plugin["hosts"]:
        if host["state"] != "installed" or host["confined"] is False:
            click.echo(one_line(host_state(host)), err=True)
    if failed := [host["name"] for host in plugin["hosts"] if host["state"] == "failed"]:
        raise Failure(f"It did not reach {', '.join(failed)}.")


@contextmanager
def using_files() -> Iterator[None]:
    from wrappers.plugin.manifest import BadPlugin

    try:
        yield
    except BadPlugin as error:
        raise Failure(str(error), "bad_plugin") from None
    except OSError as error:
        raise Failure(f"{error.filename}: {error.strerror}.") from None
