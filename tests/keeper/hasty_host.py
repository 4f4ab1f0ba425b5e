"""The ``outrider`` command with the keeper's limits cut short, and a route that needs no session."""

import os
from typing import Any

from actors.guard import helpers
from actors.keeper import calls
from actors.keeper.messages import KEEPER, ReadKeptConfiguration
from frontend.cli.main import main
from gateway.routing import route
from gateway.services import Services
from wrappers.process import http_side


@route("GET", "/configuration")
async def configuration(services: Services) -> dict[str, Any]:
    return await services.ask_host(None, KEEPER, ReadKeptConfiguration("opencode", "/"))


if __name__ == "__main__":
    calls.EXCHANGE_SECONDS = http_side.SILENCE_SECONDS = float(os.environ["DEADLINE_SECONDS"])
    calls.MAX_ANSWER = 100_000
    helpers.FIRST_BACKOFF_MS = 20
    main()
