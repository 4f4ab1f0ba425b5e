"""The reader of Claude Code's transcripts by itself, with no host: paging, reading through, and describing."""

import json
import tempfile
import tracemalloc
from collections import deque
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from bench.files import seconds
from wrappers.claude import CLAUDE
from wrappers.store import take

MB, PAGE, LISTED = 1_000_000, 100, 5_000
WORDS = "The tide turns twice a day, and the tables say when.\n" * 20


def transcripts() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory(prefix="outrider-bench-") as home:
        (project := Path(home, ".claude/projects/-project")).mkdir(parents=True)
        path, environment = project / "long.jsonl", {"HOME": home}

        def last_page() -> None:
            assert take(CLAUDE.store_reader(environment).backwards(str(path)), PAGE)[0]

        for name, size, calls, image in (
            ("1 GB", 1000 * MB, 5, 0),
            ("100 MB in one turn", 100 * MB, 10**9, 0),
            ("100 MB and a line of 20 MB", 100 * MB, 5, 20 * MB),
            ("100 MB", 100 * MB, 5, 0),
        ):
            write_transcript(path, size, calls, image)
            last_page()  # imports the reader
            took = min(seconds(last_page) for _ in range(3))
            tracemalloc.start()
            last_page()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield f"Last page of a transcript of {name}", f"{took * 1000:.0f} ms, {peak / 2**20:.1f} MiB"
        reader = CLAUDE.store_reader(environment)
        yield "All of a transcript of 100 MB", f"{seconds(lambda: deque(reader.forwards(str(path)), 0)):.1f} s"
        write_transcript(path, MB, 5, 0)
        for number in range(LISTED - 1):
            path.with_stem(str(number)).hardlink_to(path)
        took = seconds(lambda: list(map(reader.describe, reader.scan())))
        yield f"Finding and describing {LISTED:,} transcripts of 1 MB", f"{took * 1000:.0f} ms"


def write_transcript(path: Path, size: int, calls: int, image: int) -> None:
    """``calls`` is the number in each turn. The last prompt has an image of ``image`` bytes, if any."""
    numbers = count(1)
    with path.open("w") as file:

        def write(role: str, content: object, stop_reason: str | None = None, **fields: object) -> None:
            number = next(numbers)
            message = {"role": role, "id": f"msg_{number}", "content": content, "stop_reason": stop_reason}
            links = {"parentUuid": f"{number - 1:036}" if number > 1 else None, "uuid": f"{number:036}"}
            record = links | {"type": role, "message": message, "cwd": "/project", "timestamp": "2026-01-02T03:04:05Z"}
            print(json.dumps(record | fields, separators=(",", ":")), file=file)

        for step in count():
            if step % calls == 0:
                write("user", "When is high tide?")
            call = {"type": "tool_use", "id": f"toolu_{step}", "name": "Bash", "input": {"command": "tides"}}
            write("assistant", [call], "tool_use")
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": WORDS * 2}
            write("user", [result], toolUseResult={"stdout": WORDS * 2})
            if file.tell() > size:
                break
            if step % calls == calls - 1:
                write("assistant", [{"type": "text", "text": WORDS}], "end_turn")
        if image:
            write("user", [{"type": "image", "source": {"media_type": "image/png", "data": "A" * image}}])
        write("assistant", [{"type": "text", "text": WORDS}], "end_turn")
