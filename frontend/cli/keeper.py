"""``outrider keeper``."""

import json
import sys
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.branching import yes_option
from frontend.cli.guard import host_option
from frontend.cli.output import json_option, one_line, show

SWITCHES = {"unasked": "off, until you are asked", "on": "on", "off": "off", "forced_off": "forced off"}
prompt_option = partial(click.option, "--prompt", type=click.IntRange(min=1), metavar="N")


@click.group(invoke_without_command=True)
@host_option
@json_option
@with_api
def keeper(api: Api, host: str | None, as_json: bool) -> None:
    """Work on a conversation through its agent's own server, such as `opencode serve`."""
    if not click.get_current_context().invoked_subcommand:
        _show_status(api.get("/keeper", host=host), as_json)


@keeper.command()
@host_option
@json_option
@with_api
def status(api: Api, host: str | None, as_json: bool) -> None:
    """Say whether the keeper is on, and list its servers and their terminals."""
    _show_status(api.get("/keeper", host=_chosen(host)), as_json)


@keeper.command()
@host_option
@json_option
@with_api
def on(api: Api, host: str | None, as_json: bool) -> None:
    """Let the keeper start a server when an action needs one."""
    _show_status(_switch(api, _chosen(host), True), as_json)


@keeper.command()
@host_option
@json_option
@with_api
def off(api: Api, host: str | None, as_json: bool) -> None:
    """End the keeper's servers and their terminals, and start none."""
    _show_status(_switch(api, _chosen(host), False), as_json)


@keeper.command("show")
@click.argument("session")
@json_option
@with_api
def show_conversation(api: Api, session: str, as_json: bool) -> None:
    """List a conversation's prompts, staged revert, children, todos and pending questions."""
    kept = _Kept(api, session).get()
    staged = kept["staged"]
    sections = {
        "Prompts": [f"{number}  {each['text']}" for number, each in enumerate(kept["prompts"], 1)],
        "Staged revert": [_staged(kept), *(diff["path"] for diff in staged["diffs"])] if staged else [],
        "Children": [f"{each['conversation']}  {each['title']}" for each in kept["children"]],
        "Todos": [f"{each['status']}  {each['text']}" for each in kept["todos"]],
        "Pending questions": [f"{each['text']}  ({', '.join(each['options'])})" for each in kept["questions"]],
    }
    shown = ("\n  ".join([title, *map(one_line, lines)]) for title, lines in sections.items() if lines)
    show(kept, as_json, "\n".join(shown))


@keeper.command()
@click.argument("session")
@prompt_option(help="As `keeper show` numbers them. Default: the staged revert, or else the last prompt.")
@json_option
@with_api
def diff(api: Api, session: str, prompt: int | None, as_json: bool) -> None:
    """Print what the answer to a prompt changed, or what the staged revert did."""
    kept = _Kept(api, session)
    found = kept.get()
    if found["staged"] and not prompt:
        diffs = found["staged"]["diffs"]
    else:
        diffs = kept.get("/diffs", prompt=_from(found, prompt)[0]["id"])
    show(diffs, as_json, "\n".join(f"--- {each['path']}\n{each['patch'].rstrip()}" for each in diffs))


@keeper.command()
@click.argument("session")
@prompt_option(help="Leave out this prompt and all after it.")
@json_option
@with_api
def fork(api: Api, session: str, prompt: int | None, as_json: bool) -> None:
    """Copy a conversation without starting an agent, and print the copy's id."""
    kept = _Kept(api, session)
    forked = kept.post("/fork", before=_from(kept.get(), prompt)[0]["id"] if prompt else None)
    show(forked, as_json, forked["id"])


@keeper.command()
@click.argument("session")
@prompt_option(help="Return to just before this prompt. Default: the last.")
@yes_option
@json_option
@with_api
def revert(api: Api, session: str, prompt: int | None, yes: bool, as_json: bool) -> None:
    """Stage a revert: files change now, and the next prompt deletes the reverted ones."""
    kept = _Kept(api, session)
    prompts = _from(kept.get(), prompt)
    _agree([file for each in prompts for file in each["files"]], yes)
    reverted = kept.post("/revert", before=prompts[0]["id"], confirmed=True)
    show(reverted, as_json, _staged(reverted))


@keeper.command()
@click.argument("session")
@yes_option
@json_option
@with_api
def unrevert(api: Api, session: str, yes: bool, as_json: bool) -> None:
    """Take back the staged revert, with its files."""
    kept = _Kept(api, session)
    if staged := kept.get()["staged"]:
        click.echo("Edits made in this folder since the revert may be overwritten.", err=True)
        _agree([each["path"] for each in staged["diffs"]], yes)
    show(kept.post("/unrevert", confirmed=True), as_json, "")


@keeper.command()
@click.argument("session")
@json_option
@with_api
def config(api: Api, session: str, as_json: bool) -> None:
    """Print the agent's configuration for a session's folder, without credentials."""
    found = _Kept(api, session).get("/configuration")
    show(found, as_json, json.dumps(found, indent=2, ensure_ascii=False))


@keeper.command()
@click.argument("session")
@click.argument("name", metavar="[TERMINAL]", required=False)
@click.option("--close", is_flag=True, help="End TERMINAL.")
@with_api
def terminal(api: Api, session: str, name: str | None, close: bool) -> None:
    """Open a terminal of the server in a session's folder, or return to one. Ctrl-] detaches."""
    from frontend.cli.attach import need_terminal, view

    if close and not name:
        raise click.UsageError("--close needs TERMINAL. `outrider keeper` lists them.")
    if not close:
        need_terminal()
    kept = _Kept(api, session)
    name = name or str(kept.post("/terminals")["id"])
    path = f"/hosts/{kept.host}/keeper/terminals/{quote(name, safe='')}"
    if close:
        api.request("DELETE", path)
    elif view(api, path, partial(api.get, "/keeper", host=kept.host)):
        click.echo("The terminal ended.", err=True)
    else:
        click.echo(f"Detached. `outrider keeper terminal {kept.session} {name}` returns.", err=True)


class _Kept:
    """A session's routes under the keeper. The first call that needs the person's leave asks for it."""

    def __init__(self, api: Api, reference: str) -> None:
        found = api.get(api.session_path(reference))
        self.session, self.host, self._api = found["id"], found["host"], api
        self._path = f"/sessions/{self.session}/keeper"

    def get(self, rest: str = "", **query: object) -> Any:
        return self._asking_once(partial(self._api.get, self._path + rest, **query))

    def post(self, rest: str, **body: object) -> Any:
        return self._asking_once(partial(self._api.post, self._path + rest, **body))

    def _asking_once(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except Failure as failure:
            if failure.code != "keeper_unasked":
                raise
            if not sys.stdin.isatty():
                raise Failure(f"{failure.message} `outrider keeper on --host {self.host}` allows it.") from None
            _switch(self._api, self.host, click.confirm(f"{failure.message}\nAllow it?", err=True))
        return call()


def _chosen(host: str | None) -> str | None:
    """``--host`` may stand before the subcommand too."""
    group = click.get_current_context().parent
    return host or (group.params["host"] if group else None)


def _switch(api: Api, host: str | None, switched_on: bool) -> Any:
    return api.put(f"/keeper?{urlencode({'host': host} if host else {})}", on=switched_on)


def _show_status(found: Json, as_json: bool) -> None:
    lines = [f"The keeper of {found['host']} is {SWITCHES[found['switch']]}."]
    for service in found["services"]:
        lines.append(f"{service['name']}'s server: {service['state']}. {service['reason'] or ''}".strip())
        lines += [f"  {each['id']}  {one_line(each['folder'])}" for each in service["terminals"]]
    show(found, as_json, "\n".join(lines))


def _from(kept: Json, number: int | None) -> list[Json]:
    """Return the prompt with this number, or else the last, and all after it."""
    prompts: list[Json] = kept["prompts"][(number or 0) - 1 :]
    if not prompts:
        raise Failure(f"There is no such prompt: `outrider keeper show` lists {len(kept['prompts'])}.")
    return prompts


def _staged(kept: Json) -> str:
    numbers = (number for number, each in enumerate(kept["prompts"], 1) if each["id"] == kept["staged"]["prompt"])
    place = next((f"prompt {number}" for number in numbers), "an earlier prompt")
    return f"Reverted to before {place}. The next prompt commits that, and `outrider keeper unrevert` takes it back."


def _agree(files: list[str], yes: bool) -> None:
    click.echo("\n".join(f"change  {one_line(file)}" for file in dict.fromkeys(files)) or "No file changes.", err=True)
    if not yes and not sys.stdin.isatty():
        raise Failure("Nothing was changed. Add --yes to go ahead.")
    if not yes:
        click.confirm("Go ahead?", abort=True, err=True)
