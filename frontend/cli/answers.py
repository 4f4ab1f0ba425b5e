"""``outrider approve``, ``deny`` and ``answer``."""

import sys

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.describe import describe, question
from frontend.cli.output import json_option, plain, show

request_option = click.option("--request", type=int, metavar="ID", help="Which one, if several are open.")


@click.command()
@click.argument("session")
@click.option("--always", is_flag=True, help="Also allow the like of it for the rest of the session.")
@request_option
@json_option
@with_api
def approve(api: Api, session: str, always: bool, request: int | None, as_json: bool) -> None:
    """Allow what the agent asks to do, and print what that was."""
    _settle(api, api.session_path(session), as_json, request=request, decision="always" if always else "once")


@click.command()
@click.argument("session")
@click.option("--reason", default="", metavar="TEXT", help="Tell the agent why.")
@request_option
@json_option
@with_api
def deny(api: Api, session: str, reason: str, request: int | None, as_json: bool) -> None:
    """Refuse what the agent asks, and print what that was."""
    _settle(api, api.session_path(session), as_json, request=request, decision="deny", reason=reason)


@click.command()
@click.argument("session")
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True)
@request_option
@json_option
@with_api
def answer(api: Api, session: str, texts: tuple[str, ...], request: int | None, as_json: bool) -> None:
    """Answer the agent's questions, with one TEXT for each. Commas separate several options.

    TEXT - reads a line of standard input, unseen if it is a secret, which keeps it out of the shell's history.
    """
    path = api.session_path(session)
    open_requests = api.get(path)["requests"]
    if request is None and len(open_requests) == 1:
        [request] = open_requests
    if request is None or request not in open_requests:
        listed = ", ".join(map(str, open_requests))
        raise Failure(f"Name an open request with --request: {listed}." if listed else "No request is open.")
    [item] = api.get(f"{path}/items", after=request - 1, limit=1)["items"]
    if not (questions := item["questions"]):
        raise Failure("That request is an approval. Use `outrider approve` or `outrider deny`.")
    if len(texts) != len(questions):
        raise Failure(f"Give one TEXT for each question, in quotes: {' '.join(map(question, questions))}")
    answers = {asked["id"]: values_of(_read(text, asked), asked) for text, asked in zip(texts, questions, strict=True)}
    _settle(api, path, as_json, request=request, answers=answers)


def _read(text: str, asked: Json) -> str:
    if text != "-":
        return text
    if sys.stdin.isatty():
        return str(click.prompt(plain(question(asked)), hide_input=asked["secret"], err=True))
    return sys.stdin.readline().removesuffix("\n")


def values_of(text: str, asked: Json) -> list[str]:
    """Read what a person typed: the labels of options, in any case, or else free text."""
    labels = {option["label"].casefold(): option["label"] for option in asked["options"]}
    for parts in ([text], text.split(",") if asked["multiple"] else [text]):
        if all(part.strip().casefold() in labels for part in parts):
            return [labels[part.strip().casefold()] for part in parts]
    return [text] if text else []


def _settle(api: Api, path: str, as_json: bool, **body: object) -> None:
    item = api.post(f"{path}/answer", **body)
    show(item, as_json, describe(item))
