"""What the scripted model charged for its answers."""

import threading
from dataclasses import dataclass


@dataclass
class Line:
    prompt: str
    tokens: tuple[int, ...]  # fresh input, cache read, cache write, output, reasoning
    finished: bool = False  # the answer was sent to its end, which is where its figures are


class Bill:
    """With ``distinct`` set, the Nth answer costs N times its vendor's usual figures, so no two can be confused."""

    def __init__(self):
        self.lines = []
        self.distinct = False
        self._lock = threading.Lock()

    def add(self, vendor, prompt):
        """Return the new line, and its figures in the vendor's words."""
        with self._lock:
            factor = len(self.lines) + 1 if self.distinct else 1
            self.lines.append(Line(prompt, tuple(count * factor for count in vendor.BILLED)))
            return self.lines[-1], _times(vendor.USAGE, factor)


def _times(usage, factor):
    return {name: _times(each, factor) if isinstance(each, dict) else each * factor for name, each in usage.items()}
