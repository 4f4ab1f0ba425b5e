"""``outrider account``."""

import sys
from urllib.parse import quote, urlencode

import click

from frontend.cli.api import Api, Json, listing, with_api
from frontend.cli.guard import host_option
from frontend.cli.output import json_option, show, show_table

MAX_KEY_INPUT = 8_192
provider_option = click.option("--provider", metavar="ID", help="For an agent that serves many, such as OpenCode.")


@click.group(invoke_without_command=True)
@listing
def account() -> None:
    """Keep several accounts for an agent, and pools of them. They live on their host."""


@account.command()
@host_option
@json_option
@with_api
def ls(api: Api, host: str | None, as_json: bool) -> None:
    """List accounts and pools."""
    known = api.get("/accounts", host=host)
    rows = [*known["accounts"], *({**pool, "kind": "pool"} for pool in known["pools"])]
    rows = rows if as_json else [{**row, "note": _note(row)} for row in rows]
    show_table(rows, as_json, ("harness", "name", "kind", "note"))


@account.command()
@click.argument("harness")
@click.argument("name")
@provider_option
@host_option
@json_option
@with_api
def add(api: Api, harness: str, name: str, provider: str | None, host: str | None, as_json: bool) -> None:
    """Add an API key, or replace one. It is asked for, or read from standard input."""
    key = click.prompt("API key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read(MAX_KEY_INPUT)
    added = api.put(_path(host, "accounts", harness, name), key=key.strip(), provider=provider)
    show(added, as_json, f"Use it with `outrider run {harness} --account {name}`.")


@account.command()
@click.argument("harness")
@click.argument("name")
@provider_option
@host_option
@click.option("--detach", "-d", is_flag=True, help="Print the terminal session's id, to attach later.")
@with_api
def login(api: Api, harness: str, name: str, provider: str | None, host: str | None, detach: bool) -> None:
    """Run the agent's own login command for an account, in a terminal on its host."""
    from frontend.cli.attach import attach_to, need_terminal

    if not detach:
        need_terminal()
    session = api.post(_path(host, "accounts", harness, name, "login"), provider=provider)["id"]
    return click.echo(session) if detach else attach_to(api, session)


@account.command()
@click.argument("harness")
@click.argument("name")
@click.argument("accounts", nargs=-1, required=True)
@click.option("--move", is_flag=True, help="Move a conversation whose quota is spent to another of them.")
@click.option("--to-metered", is_flag=True, help="With --move: also from a subscription to an API key.")
@host_option
@json_option
@with_api
def pool(api: Api, harness: str, name: str, host: str | None, as_json: bool, **choices: object) -> None:
    """Make or replace a pool of ACCOUNTS, in order of preference. The vendor's terms govern such use."""
    made = api.put(_path(host, "pools", harness, name), **choices)
    show(made, as_json, f"{name}: {_note(made)}")


@account.command()
@click.argument("harness")
@click.argument("name")
@host_option
@with_api
def remove(api: Api, harness: str, name: str, host: str | None) -> None:
    """Remove a pool, or an account with its key or login. Sessions that name it need another to go on."""
    api.request("DELETE", _path(host, "accounts", harness, name))


@account.command()
@click.argument("session")
@click.argument("name")
@json_option
@with_api
def use(api: Api, session: str, name: str, as_json: bool) -> None:
    """Go on with a session under another account or pool."""
    changed = api.put(f"{api.session_path(session)}/account", account=name)
    show(changed, as_json, f"{changed['id']} goes on under {name}.")


def _path(host: str | None, *parts: str) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts) + (f"?{urlencode({'host': host})}" if host else "")


def _note(row: Json) -> str:
    if "accounts" not in row:
        return str(row["problem"] or row["provider"] or "")
    moving = "; moves, also to metered keys" if row["to_metered"] else "; moves" if row["move"] else ""
    return ", ".join(row["accounts"]) + moving
