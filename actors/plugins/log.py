"""The last lines that a plugin's server wrote, among the host's notes on it. They stay in memory."""

from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from actors.clock import now
from actors.plugins.calls import LogSource, PluginLogLine
from wrappers.redaction import Redactor

KEPT_LINES, KEPT_NOTES = 1_000, 200
MAX_TEXT = 2_000


class Log:
    """Notes are kept apart, so that a flood does not push them out. Redacting is slow, so it waits for a reader."""

    def __init__(self) -> None:
        self._output: deque[PluginLogLine] = deque(maxlen=KEPT_LINES)
        self._notes: deque[PluginLogLine] = deque(maxlen=KEPT_NOTES)
        self._count = 0
        self._secrets: dict[str, str] = {}
        self._redactor = Redactor({})
        self.last_words = ""

    def hide(self, secrets: Iterable[str]) -> None:
        """Former secrets stay hidden too, since old lines may hold them."""
        self._secrets = self._secrets | {f"secret {line}": line for each in secrets for line in each.splitlines()}
        self._redactor = Redactor(self._secrets)

    def redacted(self, text: str) -> str:
        return self._redactor.text(text[: 2 * MAX_TEXT], MAX_TEXT)

    def note(self, text: str) -> None:
        self._add(self._notes, "host", text)

    def stdout(self, line: bytes) -> None:
        self._add(self._output, "stdout", line[:MAX_TEXT].decode(errors="replace"))

    def stderr(self, line: bytes) -> None:
        text = line.decode(errors="replace")
        self.last_words = text.strip() or self.last_words
        self._add(self._output, "stderr", text)

    def lines(self, after: int, limit: int) -> Iterable[PluginLogLine]:
        """Chosen at once, and redacted as they are taken, which any thread may do."""
        after = after if after <= self._count else 0  # the reader's place is from before a restart of the host
        chosen = [line for line in (*self._output, *self._notes) if line.number > after]
        chosen.sort(key=lambda line: line.number)
        return (replace(line, text=self.redacted(line.text)) for line in chosen[-limit:])

    def _add(self, lines: deque[PluginLogLine], source: LogSource, text: str) -> None:
        if text := text[:MAX_TEXT].rstrip():
            self._count += 1
            lines.append(PluginLogLine(self._count, now(), source, text))
