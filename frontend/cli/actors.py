"""``outrider actors``."""

from collections.abc import Iterator

import click

from frontend.cli.actor_rows import COLUMNS, all_actors, row, silences, span, troubles
from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.hung_host import check_for_a_hang
from frontend.cli.output import as_json_text, json_option, moment, one_line, show, show_table

MAX_FAILURE = 60

host_option = click.option("--host", metavar="NAME", help="Default: every host.")
contents_option = click.option("--contents", is_flag=True, help="Show what messages hold, except for secrets.")


def read_tree(api: Api, host: str | None) -> list[Json]:
    check_for_a_hang(api)
    hosts: list[Json] = api.get("/actors/tree", host=host)
    return hosts


@click.group(invoke_without_command=True)
@host_option
@json_option
@with_api
def actors(api: Api, host: str | None, as_json: bool) -> None:
    """Show the fleet's actors and their mailboxes, or look into one."""
    if click.get_current_context().invoked_subcommand:
        return
    hosts = read_tree(api, host)
    if all(each["problem"] for each in hosts):
        raise Failure("\n".join(silences(hosts)))
    if as_json:
        show(all_actors(hosts), True, "")
    else:
        show_tree(hosts)
    for line in silences(hosts):
        click.secho(line, err=True, fg="yellow")


def show_tree(hosts: list[Json]) -> None:
    """What is wrong comes last, where a long list leaves it on the screen."""
    show_table([line for host in hosts for line in _branch(host)], False, [*COLUMNS, "last_failure"])
    for name, columns in (("dead_letters", ["kind", "reason"]), ("unknown_records", ["harness", "name", "sessions"])):
        if counts := [{"host": host["host"], **count} for host in hosts for count in host[name]]:
            click.echo(f"\n{name.replace('_', ' ').capitalize()}:")
            show_table(counts, False, ["host", *columns, "count"])
    if lines := list(troubles(hosts)):
        click.secho("\n" + "\n".join(lines), fg="red", bold=True)
        click.echo("`outrider actors show ADDRESS` gives an actor's stack and its messages.")


def _branch(host: Json) -> Iterator[Json]:
    state = "NO ANSWER" if host["problem"] else None
    yield dict.fromkeys([*COLUMNS, "last_failure"]) | {"address": host["host"], "state": state}
    for number, actor in enumerate(sorted(host["actors"], key=lambda actor: actor["address"]), 1):
        twig = "└─" if number == len(host["actors"]) else "├─"
        failure = (actor["last_failure"] or "")[:MAX_FAILURE]
        yield row(actor) | {"address": f"{twig} {actor['address']}", "last_failure": failure}


@actors.command("show")
@click.argument("address")
@contents_option
@json_option
@with_api
def show_actor(api: Api, address: str, contents: bool, as_json: bool) -> None:
    """Peek at an actor's waiting messages and its thread's stack, also if it is stuck."""
    check_for_a_hang(api)
    detail = api.get("/actors/detail", address=address, contents=contents)
    show(detail, as_json, "\n".join(_describe(detail)))


def _describe(detail: Json) -> Iterator[str]:
    actor, figures = detail["actor"], row(detail["actor"])
    for column in COLUMNS:
        if figures[column] not in (None, ""):
            yield one_line(f"{column.replace('_', ' '):<10}{figures[column]}")
    if detail["in_hand"]:
        yield f"\nIn hand:\n{_letter(detail['in_hand'])}"
    if waiting := detail["waiting"]:
        yield f"\nWaiting ({len(waiting)} of {actor['mailbox']}):"
        yield from map(_letter, waiting)
    if detail["stack"]:
        yield "\nStack, the innermost call last:\n" + "".join(detail["stack"]).rstrip()
    elif detail["on_loop"]:
        yield "\nIt has no thread: it runs on the host's event loop, which has just answered."
    if actor["failed_at"]:
        yield f"\nLast failure, at {moment(actor['failed_at'])}: {actor['last_failure']}"
        yield detail["traceback"].rstrip()


def _letter(letter: Json) -> str:
    origin = f"from {letter['sender']}" if letter["sender"] else "(callback)"
    trace = letter["trace"] and f"trace {letter['trace']}"
    contents = letter["contents"] and as_json_text(letter["contents"])
    words = [letter["kind"], origin, f"{span(letter['age_ms'])} old", trace, contents]
    return "  " + one_line("  ".join(filter(None, words)))


@actors.command()
@click.argument("address")
@json_option
@with_api
def restart(api: Api, address: str, as_json: bool) -> None:
    """Replace an actor, also a parked or a stuck one. The new one gets the messages that wait."""
    check_for_a_hang(api)
    actor = api.post("/actors/restart", address=address)
    show(actor, as_json, f"Restarted {actor['address']}.")
