"""The ``outrider`` command with what the guard's tests need besides.

``PUT`` and ``DELETE /helpers/NAME`` keep and drop a helper. Files in the home set off faults: ``crash-guard`` crashes
the guard once, ``hold-reader`` keeps sessions from reading output, ``hold-session`` keeps them from obeying the guard,
and ``machine.json`` overlays what the machine has.
"""

import json
import os
import time
from pathlib import Path

from msgspec.structs import replace

from actors.guard import capacity, helpers, sessions
from actors.guard.messages import GUARD, Daemon, DropHelper, KeepHelper
from actors.guard.shapes import HelperReading
from actors.session import oversight
from actors.session.driver import Driver
from frontend.cli.main import main
from gateway.routing import route
from gateway.services import Services

HOME = Path(os.environ["OUTRIDER_HOME"])
measure_machine = capacity.measure_machine
read, note_intervention = Driver._read, oversight.note_intervention


@route("PUT", "/helpers/{helper}")
async def keep(services: Services, helper: str, body: Daemon) -> HelperReading:
    return await services.ask_host(None, GUARD, KeepHelper(helper, body))


@route("DELETE", "/helpers/{helper}")
async def drop(services: Services, helper: str) -> None:
    return await services.ask_host(None, GUARD, DropHelper(helper))


def measure_or_crash(disk):
    if (HOME / "crash-guard").exists():
        (HOME / "crash-guard").unlink()
        raise RuntimeError("a planted fault")
    overlay = HOME / "machine.json"
    return replace(measure_machine(disk), **json.loads(overlay.read_text()) if overlay.exists() else {})


def read_unless_held(driver):
    if (HOME / "hold-reader").exists():
        driver._actor.later(0.02, driver._read)
    else:
        read(driver)


def note_once_let_go(*arguments):
    while (HOME / "hold-session").exists():
        sessions.SESSION_PATIENCE = 0.1
        time.sleep(0.02)
    note_intervention(*arguments)


if __name__ == "__main__":
    capacity.measure_machine = measure_or_crash
    Driver._read, Driver.output_grew = read_unless_held, Driver.output_waits
    oversight.note_intervention = note_once_let_go
    helpers.FIRST_BACKOFF_MS = 20
    main()
