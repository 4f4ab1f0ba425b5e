"""``outrider ls``, ``send``, ``resend``, ``wait``, ``stop``, ``close`` and ``resume``."""

import base64
import math
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.attachments import file_option, upload_all
from frontend.cli.output import json_option, moment, no_answer, plain, show, show_encoded_json, show_table

LONG_POLL = 60.0
STORED_PAGE = 1_000
RETRY_SECONDS = 0.25
RESEND_SECONDS = 10.0
OUTCOME_UNKNOWN = "The host became unreachable before it answered, so this may or may not have been done."

image_option = click.option(
    "--image",
    "images",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Attach a PNG, JPEG, GIF or WebP image. May be repeated.",
)


def read_text(argument: str) -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig") if argument == "-" else argument
    except UnicodeDecodeError as error:
        raise Failure(f"Standard input is not UTF-8 text (byte {error.start}).") from None


def folder_on_host(cwd: str) -> str:
    """The host expands ``~``, since its home may be another."""
    return cwd if cwd.startswith("~") else os.path.abspath(cwd)


def prompt_body(text: str, images: tuple[Path, ...]) -> Json:
    """The id lets a prompt be sent again without running twice."""
    return {"id": os.urandom(8).hex(), "text": read_text(text), "images": [_image(path) for path in images]}


def start_session(api: Api, body: Json) -> Json:
    try:
        return post_once(api, "/sessions", id=os.urandom(6).hex(), **body)
    except Failure as failure:
        if failure.code == "no_folder" and body["host"]:  # it may well exist where the person types
            hint = f"That is on {body['host']}, where `--cwd '~/DIR'` names a folder in its home."
            raise Failure(f"{failure.message} {hint}", failure.code) from None
        raise


def post_once(api: Api, path: str, **body: object) -> Json:
    """Post a body that carries its own id. If the host dies before it answers, ask again when it is back."""
    deadline = time.monotonic() + RESEND_SECONDS
    outcome_unknown = False
    while True:
        try:
            result: Json = api.post(path, **body)
            return result
        except Failure as error:
            outcome_unknown |= error.code in ("cut", "outcome_unknown")
            if not outcome_unknown or error.code not in ("", "cut", "outcome_unknown", "unreachable"):
                raise
            if time.monotonic() > deadline:
                raise Failure(f"{OUTCOME_UNKNOWN} Check `outrider log` before you send again.") from None
            time.sleep(RETRY_SECONDS)


def settled(api: Api, session: str, timeout: float | None) -> Json:
    """The agent works on while its host or a link is down, so this waits through both."""
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    summary: Json = api.get(f"{api.session_path(session)}/wait", timeout=0)
    while summary["state"] in ("running", "stale"):
        if (left := deadline - time.monotonic()) <= 0:
            state = "running" if summary["state"] == "running" else f"stale, since {summary['host']} is unreachable,"
            raise Failure(f"The session is still {state} after {timeout:g} s.")
        try:
            summary = api.get(f"/sessions/{summary['id']}/wait", timeout=f"{min(left, LONG_POLL):.3f}")
        except Failure as failure:
            # A restarted hub may not know the session until its host reports.
            if failure.code not in ("", "cut", "unavailable", "crashed", "not_found") or _was_revoked(
                api, failure, summary
            ):
                raise
            time.sleep(RETRY_SECONDS)
    return summary


def mark_seen(api: Api, summary: Json) -> None:
    """Keep a turn that was shown here out of the inbox. If that fails, the turn itself has not."""
    if summary["unread"] is not None:
        with suppress(Failure):
            api.patch(f"/sessions/{summary['id']}", seen=summary["unread"])


def _was_revoked(api: Api, failure: Failure, summary: Json) -> bool:
    return failure.code == "not_found" and all(host["name"] != summary["host"] for host in api.get("/hosts"))


@click.command()
@click.option("--all", "-a", "stored", is_flag=True, help="Add the agents' own stored conversations.")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Only the N latest.")
@json_option
@with_api
def ls(api: Api, stored: bool, limit: int | None, as_json: bool) -> None:
    """List sessions, the latest first."""
    if as_json and not stored:
        return show_encoded_json(api.get_json("/sessions", limit=limit))
    from frontend.cli.session_list import Listed, list_sessions

    sessions = list_sessions(api, Json if as_json else Listed, limit)
    if stored:
        sessions = sorted([*sessions, *_stored(api, limit)], key=lambda each: -each["updated"])[:limit]
    for session in () if as_json else sessions:
        if session["last_seen"]:
            session["state"] += f" (last seen {moment(session['last_seen'])})"
        elif wait := session.get("quota_wait"):
            session["state"] += f" (waits for quota until {moment(wait['at'])})"
        elif (session["failure"] or {}).get("code") == "budget_spent":
            session["state"] += " (paused by a budget)"
        elif session.get("asleep"):
            session["state"] += " (asleep)"
        elif session.get("external"):
            session["state"] = "external"
    return show_table(sessions, as_json, ["id", "harness", "host", "cwd", "title", "state"])


@click.command()
@click.argument("session")
@click.argument("text")
@click.option("--steer", is_flag=True, help="Add it to the running turn, and do not wait for its end.")
@image_option
@file_option
@json_option
@with_api
def send(
    api: Api, session: str, text: str, steer: bool, images: tuple[Path, ...], files: tuple[Path, ...], as_json: bool
) -> None:
    """Send a prompt. It waits for a running turn, and resumes a stopped session.

    TEXT - reads standard input.
    """
    body = prompt_body(text, images)
    if files:
        body["attachments"] = upload_all(api, files, api.get("/find", session=session)["host"])
    _show_with_failure(post_once(api, f"{api.session_path(session)}/prompts", **body, steer=steer), as_json, "")


@click.command()
@click.argument("session")
@click.option("--timeout", type=click.FloatRange(min=0), metavar="S", help="Fail after S seconds.")
@json_option
@with_api
def wait(api: Api, session: str, timeout: float | None, as_json: bool) -> None:
    """Wait until nothing is running or about to, and print the state.

    What happens in a terminal is unknown, so it counts as running until its program ends.
    """
    summary = settled(api, session, timeout)
    _show_with_failure(summary, as_json, summary["state"])


def _show_with_failure(summary: Json, as_json: bool, text: str) -> None:
    show(summary, as_json, text)
    if summary["failure"] and not as_json:
        click.echo(plain("{text} {hint}".format_map(summary["failure"])), err=True)


@click.command()
@click.argument("session")
@click.argument("item", type=click.IntRange(min=1))
@json_option
@with_api
def resend(api: Api, session: str, item: int, as_json: bool) -> None:
    """Send again, once, a prompt that was not delivered. ITEM is its id in `log --json`."""
    show(api.post(f"{api.session_path(session)}/items/{item}/resend"), as_json, "")


@click.command()
@click.argument("session")
@json_option
@with_api
def stop(api: Api, session: str, as_json: bool) -> None:
    """Interrupt the turn. Queued prompts and unread steers are not sent, and their texts are printed."""
    path = api.session_path(session)
    latest, steers = api.latest_item(path), set(api.get(path)["steers"])
    summary = api.post(f"{path}/stop")
    while steers.intersection(summary["steers"]) and summary["state"] != "stale":  # the agent may yet read them
        time.sleep(RETRY_SECONDS)
        summary = api.get(path)
    items = api.items_after(path, min([latest, *(steer - 1 for steer in steers)]))
    new = (item for item in items if item["id"] > latest or item["id"] in steers)
    texts = [item["text"] for item in new if item.get("delivery") == "not_sent"]
    show({**summary, "not_sent": texts}, as_json, "\n\n".join(texts))


@click.command()
@click.argument("session")
@json_option
@with_api
def close(api: Api, session: str, as_json: bool) -> None:
    """End the agent and all its descendants. A prompt resumes the session."""
    show(api.post(f"{api.session_path(session)}/close"), as_json, "")


@click.command()
@click.argument("session")
@click.option("--terminal", "-t", is_flag=True, help="In a terminal, and not as a chat.")
@json_option
@with_api
def resume(api: Api, session: str, terminal: bool, as_json: bool) -> None:
    """Start a stopped session's agent again, with no prompt."""
    show(api.post(f"{api.session_path(session)}/resume", mode="terminal" if terminal else "chat"), as_json, "")


def _describe_gap(gap: Json) -> str:
    return "Incomplete on {host}: {reason}".format_map(gap) if gap["harness"] else no_answer(gap["host"], gap["reason"])


def _stored(api: Api, limit: int | None) -> list[Json]:
    """A page that a first scan has yet to reach is asked for again. Any other gap is told."""
    found: list[Json] = []
    cursor, gaps = None, set()
    while limit is None or len(found) < limit:
        page = api.get("/conversations", cursor=cursor, limit=min(limit or STORED_PAGE, STORED_PAGE))
        if all(gap["code"] != "scanning" for gap in page["incomplete"]):
            found += page["conversations"]
            gaps |= set(map(_describe_gap, page["incomplete"]))
            gaps |= set(map(describe_flaw, page["flaws"]))
            if not (cursor := page["next"]):
                break
    for gap in sorted(gaps):
        click.echo(plain(gap), err=True)
    return found


def describe_flaw(flaw: Json) -> str:
    what = {"corrupt": "Files that cannot be read", "unknown_records": "Unknown kinds of record"}[flaw["code"]]
    return f"{what} in the store of {flaw['harness']} on {flaw['host']} ({flaw['count']}): {'; '.join(flaw['names'])}"


def _image(path: Path) -> Json:
    media_type = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}.get(
        path.suffix.lower()
    )
    if media_type is None:
        raise Failure(f"{path} is not named as a PNG, JPEG, GIF or WebP image.")
    return {"media_type": f"image/{media_type}", "data": base64.b64encode(path.read_bytes()).decode()}
