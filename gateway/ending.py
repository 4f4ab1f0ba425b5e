"""How a host ends: for good, or to start again in the same process as the version just installed."""

import asyncio
import os
import threading
from contextlib import suppress


class Ending(asyncio.Event):
    restarts = False

    def stop(self) -> None:
        self.restarts = False
        self.set()

    def restart(self) -> None:
        if not self.is_set():
            self.restarts = True
            self.set()


def reap_inherited_children() -> None:
    """After a restart, the agents' shells are still children of this process, and would linger as zombies."""
    with suppress(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)  # raises at once if there are none, as at any other start
        import psutil

        for child in psutil.Process().children():
            threading.Thread(target=os.waitpid, args=(child.pid, 0), name=f"reap {child.pid}", daemon=True).start()
