"""``outrider completion``, and what Tab offers. Only ids and names reach the command line: titles are only shown."""

from collections.abc import Callable
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, FishComplete, ZshComplete

from frontend.cli.api import Api, nearest_option
from frontend.cli.output import one_line

PATIENCE = 1.0
LATEST_SESSIONS = 200
TITLE_LENGTH = 60

Titles = dict[str, str]
Source = Callable[[Api, click.Context], Titles]


class Bash(FishComplete):
    """click's own script for bash shows no titles, and a list of bare ids helps nobody. This one asks as fish does."""

    source_template = r"""%(complete_func)s() {
    local before=${COMP_LINE:0:COMP_POINT} word=${2//\\/} kind value title
    before=${before%%"$2"}
    COMPREPLY=()
    while IFS=, read -r kind value; do
        IFS=$'\t' read -r value title <<< "$value"
        case $kind in
            dir) compopt -o dirnames ;;
            file) compopt -o default ;;
            plain) # With type 63, bash lists the candidates and inserts nothing.
                [[ $COMP_TYPE == 63 && $title ]] && printf -v value '%%-12s  %%s' "$value" "$title"
                COMPREPLY+=("$value") ;;
        esac
    done < <(env %(complete_var)s=fish_complete COMP_WORDS="${before%%[=\"\']}" COMP_CWORD="${word@Q}" "${1/#\~/$HOME}")
}
complete -o nosort -F %(complete_func)s %(prog_name)s
"""


class Fish(FishComplete):
    """click's own script cuts a title at its first comma."""

    source_template = FishComplete.source_template.replace("string split", "string split --max 1")


SHELLS = {"bash": Bash, "zsh": ZshComplete, "fish": Fish}


@click.command()
@click.argument("shell", type=click.Choice(list(SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script with which a shell completes this command.

    Tab then offers commands and options, and the running host's sessions, hosts, harnesses, plugins, jobs and queued
    prompts.
    """
    click.echo(SHELLS[shell](context.find_root().command, {}, "outrider", "_OUTRIDER_COMPLETE").source(), nl=False)


class Listed(click.ParamType[str]):
    """A word of a list that the host has."""

    name = "text"

    def __init__(self, source: Source) -> None:
        self._source = source

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem[str]]:
        titles: Titles = {}
        with suppress(click.ClickException):  # a complaint would land in the middle of the line being typed
            api = Api(nearest_option(ctx, "url"))
            api.timeout = PATIENCE
            titles = self._source(api, ctx)
        return [CompletionItem(word, help=one_line(titles[word][:TITLE_LENGTH])) for word in _meant(titles, incomplete)]


def _meant(titles: Titles, typed: str) -> list[str]:
    """A title stands for its id only if no other fits, since a shell would erase what was typed for several."""
    titled = [word for word, title in titles.items() if title.casefold().startswith(typed.casefold())]
    return [word for word in titles if word.startswith(typed)] or (titled if len(titled) == 1 else [])


def _sessions(api: Api, _: click.Context) -> Titles:
    return {session["id"]: session["title"] for session in api.get("/sessions", limit=LATEST_SESSIONS)}


def _hosts(api: Api, _: click.Context) -> Titles:
    return {host["name"]: host["state"] for host in api.get("/hosts")}


def _places(api: Api, context: click.Context) -> Titles:
    return {**_hosts(api, context), "auto": "whichever host fits best"}


def _harnesses(api: Api, context: click.Context) -> Titles:
    host = nearest_option(context, "host")
    return {each["id"]: each["name"] for each in api.get("/harnesses", host=None if host == "auto" else host)}


def _plugins(api: Api, _: click.Context) -> Titles:
    return {plugin["id"]: plugin["manifest"]["name"] for plugin in api.get("/plugins")}


def _jobs(api: Api, context: click.Context) -> Titles:
    return {job["id"]: job["name"] for job in api.get("/jobs", host=nearest_option(context, "host"))["jobs"]}


def _queued(api: Api, context: click.Context) -> Titles:
    return {
        entry["id"]: entry["text"] for entry in api.get(f"{api.session_path(context.params['session'] or '')}/queue")
    }


TYPE_OF: dict[str, click.ParamType[object]] = {
    **dict.fromkeys(["session", "sessions", "parent", "other"], Listed(_sessions)),
    **dict.fromkeys(["host", "hosts", "kept_by", "plugin hosts names"], Listed(_hosts)),
    **dict.fromkeys(
        ["hosts drain name", "hosts label name", "hosts revoke name", "hosts upgrade names"], Listed(_hosts)
    ),
    "NAME|auto": Listed(_places),
    "harness": Listed(_harnesses),
    "plugin_id": Listed(_plugins),
    "plugin new plugin_id": click.STRING,
    "reference": Listed(_jobs),
    **dict.fromkeys(["queue entry", "queue after"], Listed(_queued)),
    "DIR": click.Path(file_okay=False),
    **dict.fromkeys(["FILE", "KEY", "CONFIG", "source", "commit files", "files target"], click.Path()),
}
"""By a parameter's command and name, or else its metavar, or else its name."""


def add_completions(command: click.Command, path: str) -> None:
    for param in command.params:
        keys = f"{path} {param.name}", param.metavar, param.name
        if param.type is click.STRING:
            param.type = next((TYPE_OF[key] for key in keys if key in TYPE_OF), param.type)
    if isinstance(command, click.Group):
        for name, subcommand in command.commands.items():
            add_completions(subcommand, f"{path} {name}")
