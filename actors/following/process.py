"""What the followers' processes have in common."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from actors.following.shapes import Job
from wrappers.harness import Harness
from wrappers.registry import harnesses
from wrappers.store import Entry, StoreReader

NICENESS = 10
READ_SECONDS = 60
REPORT_SECONDS = 0.25


class Unreadable(Exception):
    pass


def with_stores(job: Job) -> list[Harness]:
    return [harness for harness in harnesses({}).values() if harness.id in job.stores]


def scan(harness: Harness) -> list[tuple[StoreReader, Entry]]:
    """A store with nothing to watch is left out, since listing it would start the agent."""
    try:
        with reading():
            reader = harness.store_reader(os.environ)
            return [(reader, entry) for entry in reader.scan()] if list(reader.watched()) else []
    except Unreadable as error:
        raise Unreadable(f"{harness.name}'s conversations cannot be listed: {error}") from None


@contextmanager
def reading() -> Iterator[None]:
    signal.alarm(READ_SECONDS)
    try:
        yield
    except Exception as error:
        raise Unreadable(repr(error)) from None
    finally:
        signal.alarm(0)


def storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _give_up(*_: object) -> None:
    raise RuntimeError(f"Reading it takes more than {READ_SECONDS} s.")


def main(work: Callable[[Job, Callable[[object], None]], None]) -> None:
    def report(line: object) -> None:
        sys.stdout.buffer.write(msgspec.json.encode(line) + b"\n")
        sys.stdout.buffer.flush()

    os.nice(NICENESS)
    signal.signal(signal.SIGALRM, _give_up)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # so that its next report ends it, if the host has gone
    work(msgspec.json.decode(sys.argv[1], type=Job), report)
