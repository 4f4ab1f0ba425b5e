"""The HTTP API. Importing a module registers its routes, and a host does that when it first lacks a route."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

USUAL = ("meta", "logins", "sessions", "websocket", "hosts")


@cache
def modules() -> list[str]:
    """Those that most clients need come first."""
    names = dict.fromkeys([*USUAL, *(module.name for module in iter_modules(__path__))])
    return [f"{__name__}.{name}" for name in names]


def import_all() -> None:
    for module in modules():
        import_module(module)
