"""Words the fleet's actors, for ``actors`` and ``top``."""

from collections.abc import Iterator

from frontend.cli.api import Json
from frontend.cli.output import no_answer, one_line

COLUMNS = ["address", "kind", "state", "mailbox", "oldest", "rate", "p50", "p99", "in_hand", "handled", "restarts"]


def span(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    if milliseconds < 999.5:
        return f"{milliseconds:.3g}ms"
    return f"{milliseconds / 1000:.1f}s" if milliseconds < 120_000 else f"{milliseconds / 60_000:.0f}min"


def row(actor: Json) -> Json:
    return actor | {
        "state": actor["trouble"].upper() if actor["trouble"] else actor["state"],
        "mailbox": f"{actor['mailbox']}/{actor['capacity']}",
        "oldest": span(actor["oldest_ms"] if actor["mailbox"] else None),
        "rate": f"{actor['rate']:.1f}/s" if actor["rate"] else "",
        "p50": span(actor["p50_ms"]),
        "p99": span(actor["p99_ms"]),
        "in_hand": actor["in_hand"] and f"{actor['in_hand']} {span(actor['in_hand_ms'])}",
    }


def all_actors(hosts: list[Json]) -> list[Json]:
    return [actor for host in hosts for actor in host["actors"]]


def silences(hosts: list[Json]) -> list[str]:
    return [no_answer(host["host"], host["problem"]) for host in hosts if host["problem"]]


def troubles(hosts: list[Json]) -> Iterator[str]:
    for actor in all_actors(hosts):
        waiting = f"{actor['mailbox']} waiting, the oldest for {span(actor['oldest_ms'])}"
        match actor["trouble"]:
            case "stuck":
                what = f"stuck in {actor['in_hand']} for {span(actor['in_hand_ms'])}"
                what += f"; {waiting}" if actor["mailbox"] else ""
            case "backed_up":
                what = f"backed up: {waiting}"
            case None:
                continue
            case state:
                what = f"{state} after {actor['last_failure']}"
        yield one_line(f"{actor['address']} is {what}")
