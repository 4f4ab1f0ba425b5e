"""Lists, shows, switches, places and removes installed plugins."""

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.guard import host_option
from frontend.cli.output import json_option, one_line, show, show_table
from frontend.cli.plugin import common, wording
from frontend.cli.plugin.serving import read_servers, server_state


@click.command()
@json_option
@with_api
def ls(api: Api, as_json: bool) -> None:
    """List the installed and the built-in plugins."""
    plugins = [{**each, "version": each["manifest"]["version"]} for each in api.get("/plugins")]
    rows = plugins if as_json else [_row(each) for each in plugins]
    show_table(rows, as_json, ("id", "version", "state", "trust", "hosts", "source"))
    for each in plugins:
        if each["problem"]:
            click.echo(one_line(f"{each['id']}: {each['problem']}"), err=True)


@click.command("show")
@common.id_argument
@json_option
@with_api
def show_plugin(api: Api, plugin_id: str, as_json: bool) -> None:
    """Show what a plugin adds and may do, where it runs, and what its servers report, such as a URL."""
    plugin = common.find(api, plugin_id)
    servers = list(read_servers(api, plugin))
    facts = {
        "State": [wording.state(plugin), plugin["problem"]],
        **wording.manifest_facts(plugin["manifest"], plugin["trust"]),
        "Hosts": [*map(wording.host_state, plugin["hosts"]), "and each that joins" * plugin["every_host"]],
        "Servers": map(server_state, servers),
        **wording.origin_facts(plugin),
    }
    show({**plugin, "servers": servers}, as_json, wording.layout(plugin["manifest"], facts))


@click.command()
@common.id_argument
@common.trust_option
@json_option
@with_api
def enable(api: Api, plugin_id: str, trust_module: bool, as_json: bool) -> None:
    """Switch a plugin on."""
    trust = {"trust_module": True, "digest": common.find(api, plugin_id)["digest"]} if trust_module else {}
    common.report(api.patch(common.path_of(plugin_id), enabled=True, **trust), as_json)


@click.command()
@common.id_argument
@click.option("--module-only", is_flag=True, help="Only take back your trust in its page module.")
@json_option
@with_api
def disable(api: Api, plugin_id: str, module_only: bool, as_json: bool) -> None:
    """Switch a plugin off. Its settings and data stay."""
    change = {"trust_module" if module_only else "enabled": False}
    common.report(api.patch(common.path_of(plugin_id), **change), as_json)


@click.command()
@common.id_argument
@click.argument("names", metavar="[HOST]...", nargs=-1)
@common.every_host_option
@json_option
@with_api
def hosts(api: Api, plugin_id: str, names: tuple[str, ...], every_host: bool, as_json: bool) -> None:
    """List a plugin's hosts, or choose them. It is removed from those that are left out."""
    if chosen := common.chosen_hosts(api, names, every_host):
        return common.report(api.patch(common.path_of(plugin_id), hosts=chosen), as_json)
    rows = common.find(api, plugin_id)["hosts"]
    rows = rows if as_json else [{**row, "confined": {True: "yes", False: "NO"}.get(row["confined"])} for row in rows]
    return show_table(rows, as_json, ("name", "state", "confined", "problem"))


@click.command()
@common.id_argument
@json_option
@with_api
def remove(api: Api, plugin_id: str, as_json: bool) -> None:
    """Remove a plugin from all its hosts, with its settings and data."""
    show(api.request("DELETE", common.path_of(plugin_id)), as_json, f"{plugin_id} is removed.")


@click.command()
@host_option
@json_option
@with_api
def addons(api: Api, host: str | None, as_json: bool) -> None:
    """List the agents' own plugins and skills. Outrider only reads them."""
    rows = [
        {"harness": agent["harness"], **each} for agent in api.get("/addons", host=host) for each in agent["addons"]
    ]
    rows = rows if as_json else [{**row, "state": row["problem"] or _switch(row)} for row in rows]
    show_table(rows, as_json, ("harness", "kind", "name", "version", "state", "path"))


def _switch(addon: Json) -> str:
    return "enabled" if addon["enabled"] else "disabled"


def _row(plugin: Json) -> Json:
    hosts = (each["name"] + f" ({each['state']})" * (each["state"] != "installed") for each in plugin["hosts"])
    return {**plugin, "state": wording.state(plugin), "trust": ", ".join(plugin["trust"]), "hosts": ", ".join(hosts)}
