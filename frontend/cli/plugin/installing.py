"""``outrider plugin install`` and ``update``: fetch an offer, show it, and pass on the person's consent."""

import os
import socket
import sys
import termios
from pathlib import Path
from urllib.parse import urlencode

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, show
from frontend.cli.plugin import common, wording

yes_option = click.option("--yes", "-y", is_flag=True, help="Consent without being asked. This trusts no page module.")
hash_option = click.option("--hash", "digest", metavar="HASH", help="Refuse any content but that with this hash.")


@click.command()
@click.argument("source")
@click.option("--host", "hosts", metavar="NAME", multiple=True, help="Run it on this host. May be repeated.")
@common.every_host_option
@yes_option
@common.trust_option
@hash_option
@json_option
@with_api
def install(
    api: Api, source: str, hosts: tuple[str, ...], every_host: bool, digest: str | None, as_json: bool, **given: bool
) -> None:
    """Install a plugin, once you consent to what it may do.

    SOURCE is a folder or a zip on this machine, a git URL with an optional #REF, or the URL of a release's zip.
    """
    chosen = common.chosen_hosts(api, hosts, every_host)
    offer = _pinned(_fetch(api, source), digest)
    if chosen and offer["manifest"].get("runs_on") != "hosts":
        raise Failure(f"{offer['id']} runs on the hub, so it has no hosts to choose. Nothing was installed.")
    _install(api, offer, chosen, as_json, **given)


@click.command()
@common.id_argument
@click.argument("source", required=False)
@yes_option
@common.trust_option
@hash_option
@json_option
@with_api
def update(api: Api, plugin_id: str, source: str | None, digest: str | None, as_json: bool, **given: bool) -> None:
    """Update a plugin from its source, or from SOURCE. Any change asks for your consent again."""
    present, api.timeout = common.find(api, plugin_id), common.PATIENCE
    if source:
        offer = _fetch(api, source)
    elif present["uploaded"] and present["source"].startswith(_this_machine()):
        offer = _upload(api, Path(present["source"].removeprefix(_this_machine())))
    else:
        offer = api.post(common.path_of(plugin_id, "update"))
    if _pinned(offer, digest)["id"] != plugin_id:
        raise Failure(f"{offer['source']} holds {offer['id']}, which is another plugin than {plugin_id}.")
    if offer["changes"]["unchanged"] and (present["module_trusted"] or not given["trust_module"]):
        return show(present, as_json, f"{plugin_id} {present['manifest']['version']} is up to date.")
    return _install(api, offer, None, as_json, **given)


def _fetch(api: Api, source: str) -> Json:
    api.timeout = common.PATIENCE
    if os.path.exists(source) or ":" not in source:
        source = os.path.abspath(source)
        if api.url:
            return _upload(api, Path(source))
    offer: Json = api.post("/plugin-offers", source=source)
    return offer


def _upload(api: Api, path: Path) -> Json:
    from wrappers.plugin.package import read_package

    with common.using_files():
        package = read_package(path)
        click.echo(f"Uploading {package.manifest.id}.", err=True)  # what is no plugin never leaves this machine
    query = urlencode({"source": f"{_this_machine()}{path}"}, errors="replace")
    offer: Json = api.request("POST", f"/plugin-offers/upload?{query}", iter([package.pack()]))
    return offer


def _this_machine() -> str:
    """Begins the source of an upload."""
    return f"{socket.gethostname()}:"


def _pinned(offer: Json, digest: str | None) -> Json:
    if digest not in (None, offer["digest"]):
        raise Failure(f"Its content hash is {offer['digest']}, not {digest}. Nothing was installed.")
    return offer


def _install(api: Api, offer: Json, hosts: list[str] | None, as_json: bool, yes: bool, trust_module: bool) -> None:
    has_module, asking = "trusted" in offer["trust"], not yes and sys.stdin.isatty()
    click.echo(_describe(api, offer, hosts), err=as_json or asking)
    if asking:
        _forget_typed()
        click.confirm("Install it?", abort=True, err=True)
        if has_module and not trust_module:
            trust_module = click.confirm("Also let its module run in the page, with all your powers?", err=True)
    elif not yes:
        show(offer, as_json, "")
        raise Failure("Nothing was installed. Add --yes to consent.")
    consent = {"source": offer["source"], "digest": offer["digest"], "trust_module": has_module and trust_module}
    installed = api.post("/plugins", **consent, hosts=hosts)
    if has_module and not installed["module_trusted"]:
        click.echo(f"Its page module is off. `outrider plugin enable {offer['id']} --trust-module` runs it.", err=True)
    common.report(installed, as_json)


def _forget_typed() -> None:
    """What was typed during a long fetch is no answer to a question that had not been asked."""
    termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _describe(api: Api, offer: Json, hosts: list[str] | None) -> str:
    facts = {
        **wording.manifest_facts(offer["manifest"], offer["trust"]),
        "Its server": _confinement(api, offer, hosts) if "server" in offer["trust"] else [],
        "Hosts": ["every host" if hosts == ["*"] else ", ".join(hosts or [])],
        **wording.origin_facts(offer),
        **wording.change_facts(offer),
    }
    return wording.layout(offer["manifest"], facts)


def _confinement(api: Api, offer: Json, hosts: list[str] | None) -> list[str]:
    """On each host that would run it."""
    if hosts and "*" in hosts:
        hosts = [host["name"] for host in api.get("/hosts")]
    elif not hosts and offer["changes"] and offer["manifest"].get("runs_on") == "hosts":
        hosts = [host["name"] for host in common.find(api, offer["id"])["hosts"]]
    return [f"on {host}: {_confinement_on(api, host)}" for host in hosts or ()] or [_confinement_on(api, None)]


def _confinement_on(api: Api, host: str | None) -> str:
    try:
        walls = api.get("/confinement", host=host)
    except Failure as failure:
        return f"perhaps NOT confined. {failure.message}"
    return f"{wording.CONFINEMENT[walls['confined']]}. {walls['reason'] or ''}".strip()
