"""How long the composer waits for file names and for a draft to be saved."""

import statistics
import subprocess
from collections.abc import Iterator
from functools import partial

from bench.files import ENTRIES, seconds
from bench.rig import running_host

EDITS = 50


def composer() -> Iterator[tuple[str, str]]:
    with running_host() as host:
        for number in range(ENTRIES):
            folder = host.project / "packages" / f"package-{number // 100}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"module_{number}.py").touch()
        subprocess.run(["git", "init", "--quiet", host.project], check=True)
        match = partial(host.get, "/mentions", cwd=str(host.project))
        first = seconds(lambda: match(text=""))
        later = statistics.median(seconds(partial(match, text="mod4999"[:end])) for end in range(1, 8))
        yield f"@ among {ENTRIES:,} files: first; each letter, p50", f"{first * 1000:.0f} ms; {later * 1000:.0f} ms"

        def save(number: int) -> None:
            edit = {"id": str(number), "base": {"text": "word " * number}, "content": {"text": "word " * (number + 1)}}
            host.api.patch("/drafts/@new", json=edit).raise_for_status()

        saving = statistics.median(seconds(partial(save, number)) for number in range(EDITS))
        yield "Saving a draft, p50", f"{saving * 1000:.1f} ms"
