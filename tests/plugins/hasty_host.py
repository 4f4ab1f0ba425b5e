"""The ``outrider`` command with short back-offs, and ``POST /hasty/ID``: a call with deadlines of the test's choice."""

from typing import Any

from actors.guard import helpers
from actors.plugins import server
from actors.plugins.calls import CallPlugin
from frontend.cli.main import main
from gateway.routing import route
from gateway.services import Services


@route("POST", "/hasty/{plugin}")
async def call(services: Services, plugin: str, body: dict[str, Any]) -> Any:
    server.PING_SECONDS = body["ping"]
    message = CallPlugin("operations.run", {"arguments": {"code": body["code"], "load": "x" * body.get("load", 0)}})
    return await services.ask_host(None, f"plugin/{plugin}", message, body["seconds"])


if __name__ == "__main__":
    helpers.FIRST_BACKOFF_MS = 5
    main()
