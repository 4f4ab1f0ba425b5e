"""``outrider run --each``: one prompt on every host that fits."""

from concurrent.futures import ThreadPoolExecutor

import click

from frontend.cli.api import Api, Failure, Json
from frontend.cli.describe import describe
from frontend.cli.output import plain, show_table
from frontend.cli.sessions import mark_seen, settled, start_session

AT_ONCE = 16
RESULT_WIDTH = 100


def run_on_each(api: Api, body: Json, detach: bool, as_json: bool) -> None:
    if body["host"]:
        raise click.UsageError("--each runs on every host that fits, so it takes no --host.")
    candidates = api.post("/placements", **{need: body[need] for need in ("harness", "cwd", "labels", "account")})
    for candidate in candidates:
        if not candidate["fits"]:
            click.echo(plain("Not on {host}: {reason}".format_map(candidate)), err=True)
    hosts = sorted(candidate["host"] for candidate in candidates if candidate["fits"])
    if not hosts:
        raise Failure("No host fits.")
    with ThreadPoolExecutor(AT_ONCE) as pool:
        rows = list(pool.map(lambda host: _start(api, {**body, "host": host}), hosts))
    if not detach:
        rows = [_result(api, row) if row["id"] else row for row in rows]
    shown = rows if as_json else [{**row, "result": row["result"][:RESULT_WIDTH]} for row in rows]
    show_table(shown, as_json, ["host", "id", "state", "result"])
    if failed := [row["host"] for row in rows if row["state"] in ("failed", "stopped")]:
        raise Failure(f"It failed on {', '.join(failed)}.")


def _start(api: Api, body: Json) -> Json:
    try:
        session = start_session(api, body)
    except Failure as failure:
        return {"host": body["host"], "id": None, "state": "failed", "result": failure.message}
    return {"host": body["host"], "id": session["id"], "state": session["state"], "result": ""}


def _result(api: Api, row: Json) -> Json:
    """The last answer, the open request, or the failure."""
    try:
        summary = settled(api, row["id"], timeout=None)
        items = api.get(f"/sessions/{row['id']}/items", limit=50)["items"]
    except Failure as failure:
        return {**row, "state": "failed", "result": failure.message}
    mark_seen(api, summary)
    wanted = {"idle": ("assistant", "message"), "requires_action": ("request",)}.get(summary["state"], ("notice",))
    last = next((item for item in reversed(items) if item["kind"] in wanted and item["parent"] is None), None)
    return {**row, "state": summary["state"], "result": describe(last) if last else ""}
