"""Routes about the API itself."""

from typing import Any

from gateway.routing import route
from gateway.shapes import Health
from gateway.version import VERSION


@route("GET", "/health", access="public")
async def health() -> Health:
    """Say that the host is up."""
    return Health(VERSION)


@route("GET", "/openapi.json")
async def openapi() -> dict[str, Any]:
    """Describe this API."""
    from gateway.openapi import document

    return document()
