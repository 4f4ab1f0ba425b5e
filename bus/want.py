"""Failures for want of something, which are not the actor's fault and may end at any moment."""

import errno
import sqlite3

from bus.messages import Refusal


def is_disk_full(error: BaseException) -> bool:
    """SQLite calls it an I/O error if there is no room for the index of its log."""
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
    return isinstance(error, OSError) and error.errno == errno.ENOSPC


def is_want(failure: BaseException) -> bool:
    """Of disk space, or of another actor that is parked."""
    refusal = failure.__cause__ or failure
    return is_disk_full(failure) or (isinstance(refusal, Refusal) and refusal.code in ("disk_full", "unavailable"))
