"""Gets the stack of a host whose event loop is blocked, and which therefore answers nothing."""

import os
import signal
import time
from contextlib import suppress
from copy import copy

from frontend.cli.api import Api, Failure, Unreachable
from gateway.home import Home

PATIENCE = 5.0
WRITING_SECONDS = 0.3


def check_for_a_hang(api: Api) -> None:
    """Fail soon, and with the cause, where another request would wait for long."""
    probe = copy(api)
    probe.timeout = PATIENCE
    try:
        probe.get("/health")
    except Unreachable as error:
        if error.code != "cut":
            raise
        if api.url:
            raise Failure(f"{error.message}. On its machine, `outrider actors` shows where it hangs.") from None
        raise Failure(f"{error.message}.{_loop_stack(Home.find())}") from None


def _loop_stack(home: Home) -> str:
    """The host has just taken our connection, so its lock names a living process."""
    with suppress(OSError, ValueError):
        os.truncate(home.loop_stack, 0)
        os.kill(int(home.lock.read_text()), signal.SIGURG)
        time.sleep(WRITING_SECONDS)
        if stack := home.loop_stack.read_text().rstrip():
            return f" Its event loop is here:\n{stack}\nIf it stays there, kill the host and start it. Agents go on."
    return ""
