"""``outrider compact``."""

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.describe import compaction
from frontend.cli.output import json_option, show


@click.command()
@click.argument("session")
@click.option("--detach", "-d", is_flag=True, help="Do not wait for the outcome.")
@json_option
@with_api
def compact(api: Api, session: str, detach: bool, as_json: bool) -> None:
    """Have the agent summarise its context, after what is running and queued, and print the outcome."""
    path = api.session_path(session)
    latest = max((item["id"] for item in api.get(f"{path}/items", limit=1)["items"]), default=0)
    summary = api.post(f"{path}/compact")
    if detach:
        return show(summary, as_json, "")
    item = _outcome(api, summary["id"], latest)
    if item["status"] != "done":
        raise Failure(compaction(item))
    return show(item, as_json, compaction(item))


def _outcome(api: Api, session: str, after: int) -> Json:
    """Return the compaction once its turn is over, since its summary may come after its end."""
    from frontend.cli.follow import Follower

    found: Json | None = None
    said = ""
    for operations in Follower(api, session, after).batches():
        for operation in operations:
            item, summary = operation.get("item", {}), operation.get("session", {})
            if item.get("kind") == "compaction" and item["trigger"] != "auto":
                found = item
            elif item.get("kind") in ("notice", "assistant"):
                said = item["text"]
            elif item.get("kind") == "user":
                said = ""
            elif found and item.get("kind") == "turn":
                return {**found, "error": found["error"] or said} if found["status"] == "failed" else found
            elif summary.get("state") in ("idle", "stopped", "failed"):
                why = "It waits in the queue, which is paused." if summary["queue_paused"] else said
                raise Failure(f"Nothing was compacted. {why}".strip())
    raise AssertionError("a follower never ends")
