"""A host's log: readable lines on the terminal, and JSON lines without secrets in the home."""

import logging
import os
from contextlib import suppress
from typing import get_args

from gateway.home import Home
from gateway.monitoring.lines import Lines
from gateway.monitoring.messages import Level, LogEntry, LogFilter, LogPage
from wrappers.redaction import Redactor

LEVELS: tuple[Level, ...] = get_args(Level)
FILES = 5
MAX_TEXT = 16_000


def _lines(home: Home) -> Lines[LogEntry]:
    return Lines(home.logs / "host.jsonl", LogEntry, FILES)


def read_log(home: Home, wanted: LogFilter) -> LogPage:
    levels = LEVELS[LEVELS.index(wanted.level) :]
    return LogPage(*_lines(home).read(wanted, lambda entry: entry.level in levels))


class LogFile(logging.Handler):
    def __init__(self, home: Home) -> None:
        super().__init__()
        self._lines = _lines(home)
        self._redactor = Redactor(os.environ)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            with suppress(OSError):  # the terminal still has it
                self._lines.append(self._entry(record))
        except Exception:
            self.handleError(record)

    def _entry(self, record: logging.LogRecord) -> LogEntry:
        error = record.exc_info and logging.Formatter().formatException(record.exc_info)
        return LogEntry(
            time=int(record.created * 1_000),
            level=LEVELS[min(max(record.levelno // 10, 1), len(LEVELS)) - 1],
            logger=record.name,
            message=self._redactor.text(record.getMessage(), MAX_TEXT),
            error=self._redactor.text(error, MAX_TEXT) if error else None,
        )
