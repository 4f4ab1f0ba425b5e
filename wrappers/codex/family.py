"""Finds all the rollouts of a conversation. A review's is named nowhere but in its own first line."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

from wrappers.codex.rollouts import meta_of, stored_as

CLOCK_SLACK_MS = 1000


class Families:
    def __init__(self, list_segments: Callable[[], Mapping[str, str]]) -> None:
        self._list_segments = list_segments
        self._lock = threading.Lock()
        self._listed_at = 0.0
        self._placed: set[str] = set()
        self._segments: dict[str, set[str]] = defaultdict(set)  # of each thread
        self._callees: dict[str, set[str]] = defaultdict(set)

    def rollouts(self, thread: str, newest: str) -> list[str]:
        """Those that reverts left behind are among them, and those of a fork's source are not."""
        with self._lock:
            stored = stored_as(newest)
            if newest not in self._placed or not stored or stored.modified + CLOCK_SLACK_MS > self._listed_at:
                self._list()
            threads = [thread]
            for caller in threads:
                threads += self._callees.get(caller, set()).difference(threads)
            paths = (path for each in threads for path in sorted(self._segments.get(each, ())))
            return list(filter(stored_as, paths))

    def _list(self) -> None:
        self._listed_at = time.time() * 1000
        for path in set(self._list_segments().values()) - self._placed:
            with suppress(OSError, ValueError):  # its first line may be yet to come
                meta = meta_of(path)
                self._segments[meta.id].add(path)
                if meta.caller:
                    self._callees[meta.caller].add(meta.id)
                self._placed.add(path)
