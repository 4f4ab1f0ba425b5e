"""How long the queue's verbs take to answer, each with its write to disk."""

import statistics
from collections.abc import Iterator
from functools import partial

from bench.files import seconds
from bench.rig import running_host

ENTRIES = 100
WAIT_FOR_EVER = "python say('begun'); sys.stdin.buffer.read()"


def queue() -> Iterator[tuple[str, str]]:
    with running_host() as host:
        session = host.run("claude", WAIT_FOR_EVER)
        host.until_said(session, "begun")

        def ask(method: str, path: str, body: object, entry: int) -> None:
            host.api.request(method, f"/sessions/{session}/queue/{entry}{path}", json=body).raise_for_status()

        for entry in range(ENTRIES):
            host.send(session, "word " * 50, id=str(entry))
        for verb, entries, call in (
            ("edit", range(ENTRIES), partial(ask, "PATCH", "", {"text": "other " * 50})),
            ("move", range(ENTRIES), partial(ask, "POST", "/move", {"after": None})),
            ("steer", range(0, ENTRIES, 2), partial(ask, "POST", "/steer", {})),
            ("remove", range(1, ENTRIES, 2), partial(ask, "DELETE", "", None)),
        ):
            median = statistics.median(seconds(partial(call, entry)) for entry in entries)
            yield f"Queue of up to {ENTRIES}: {verb}, p50", f"{median * 1000:.1f} ms"
