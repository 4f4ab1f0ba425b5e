"""Every route and command that there is, and why a few of them are not timed or not held to the targets."""

from collections.abc import Iterator
from functools import cache

import click
from starlette.routing import compile_path

from frontend.cli.main import main
from gateway.routes import import_all
from gateway.routing import ENDPOINTS, Endpoint
from gateway.socket_routing import SOCKET_ENDPOINTS
from gateway.version import PREFIX

REASONS_TO_LEAVE_OUT = {
    "it streams until it is ended": [
        "WS /tap",
        "WS /hosts/{host}/ports/{port:int}",
        "WS /sessions/{session}/terminal",
        "outrider serve",
        "outrider forward",
        "outrider tap",
    ],
    "it is interactive": ["outrider attach", "outrider top"],
    "it needs ssh or a package index": [
        "POST /hosts/{host}/upgrade",
        "outrider hosts add",
        "outrider hosts upgrade",
    ],
    "it changes the machine's service manager": ["outrider service uninstall"],
    "only a real Codex has a review mode": ["POST /sessions/{session}/reviews", "outrider review"],
    "it waits for the server of a real OpenCode": [
        "GET /sessions/{session}/keeper",
        "GET /sessions/{session}/keeper/diffs",
        "GET /sessions/{session}/keeper/configuration",
        *(f"POST /sessions/{{session}}/keeper/{verb}" for verb in ("fork", "revert", "unrevert", "terminals")),
        *(f"{method} /hosts/{{host}}/keeper/terminals/{{terminal}}" for method in ("DELETE", "WS")),
        *(f"outrider keeper {verb}" for verb in ("show", "diff", "config", "fork", "revert", "unrevert", "terminal")),
    ],
}
LEFT_OUT = {name for names in REASONS_TO_LEAVE_OUT.values() for name in names}

REASONS_FOR_BULK = {
    "it packs or unpacks a whole home": ["POST /backups", "outrider backup", "outrider restore"],
    "it waits for the indexer's process": ["GET /search after new turns"],
    "it packs Outrider's code": ["GET /wheel"],
    "it collects every report there is": ["GET /evidence/{part}", "outrider incident -o"],
    "it sums the whole ledger anew for each session": ["GET /usage?by"],
}
BULK = {name for names in REASONS_FOR_BULK.values() for name in names}


def every_name() -> set[str]:
    import_all()
    sockets = {f"WS {each.path.removeprefix(PREFIX)}" for each in SOCKET_ENDPOINTS}
    return {*map(name_of, ENDPOINTS), *sockets, *commands()}


def name_of(endpoint: Endpoint) -> str:
    return f"{endpoint.method} {endpoint.path.removeprefix(PREFIX)}"


def endpoint_for(method: str, path: str) -> Endpoint:
    import_all()
    return next(
        each for each in ENDPOINTS if each.method == method and compile_path(each.path)[0].fullmatch(PREFIX + path)
    )


@cache
def commands() -> dict[str, click.Command]:
    """A verb that follows a command's SESSION makes a command of its own, such as ``outrider queue edit``."""
    return dict(_walk("outrider", main))


def _walk(name: str, command: click.Command) -> Iterator[tuple[str, click.Command]]:
    if isinstance(command, click.Group):
        context = click.Context(command)
        if command.invoke_without_command:
            yield name, command
        for word in command.list_commands(context):
            if below := command.get_command(context, word):
                yield from _walk(f"{name} {word}", below)
    else:
        types = [each.type for each in command.params if each.name in ("verb", "action")]
        verbs = [f"{name} {verb}" for each in types if isinstance(each, click.Choice) for verb in each.choices]
        yield from ((each, command) for each in verbs or [name])


def command_for(words: list[str]) -> str:
    """The longest name that begins as ``words`` do, and whose other words follow among their first three."""

    def fits(name: str) -> bool:
        _, first, *rest = name.split()
        return first == words[0] and set(rest) <= set(words[1:3])

    return max(filter(fits, commands()), key=len)
