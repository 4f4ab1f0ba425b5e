"""Limits on the pipes, calls and log of a plugin's server."""

from functools import partial
from unittest.mock import MagicMock, Mock

import pytest

from actors.plugins import streams, wire
from actors.plugins.log import Log
from actors.plugins.server import ServerActor
from tests.limits.table import fits, limit, size


def unconnected_wire(rig):
    """Return it, and the mock that hears why its server must end. Its pipes are never touched."""
    rig.monkeypatch.setattr(wire, "open_pipes", lambda run: (-1, -1, -1))
    rig.monkeypatch.setattr(streams, "asyncio", Mock(create_task=lambda reading: reading.close()))
    rig.monkeypatch.setattr(streams.LineWriter, "_flush", Mock())
    return wire.Wire(rig.folder, Log(), Mock(), broken := Mock()), broken


def hear(server, output):
    server._stdout._buffer += output
    while server._stdout._take_line():
        pass


@fits("A line from a plugin's server")
def line(rig, n):
    server, broken = unconnected_wire(rig)
    hear(server, b"x" * n + b"\n")
    return not broken.called


@fits("Input that a server has not read")
def unread(rig, n):
    server, broken = unconnected_wire(rig)
    server._stdin.unsent += bytes(n)
    server._send(method="ping")
    return not broken.called


@limit("Lines other than answers on each output of a server, in a second")
def flood(rig, most):
    rig.monkeypatch.setattr(streams, "monotonic", lambda: 100)
    server, _ = unconnected_wire(rig)
    for lines, wait in ((2 * most, 0), (1, 1 / most)):
        hear(server, b"\n" * lines)
        assert server._stdout._spent_until - 100 == pytest.approx(wait, abs=1e-6)


@size("Open calls to a server")
def calls(rig, n):
    rig.monkeypatch.setattr("actors.plugins.server.asyncio", MagicMock())
    ServerActor.call_plugin(MagicMock(_id="acme.hello", _calls=n - 1), Mock())


@size("Open calls from a server")
def requests(rig, n):
    server = Mock()
    ServerActor._serve(Mock(_id="acme.hello", _requests=n - 1), server, Mock())
    if server.refuse.called:
        raise server.refuse.call_args.args[1]


def kept(write, text, rig, n):
    log = Log()
    for _ in range(n):
        write(log, text)
    return len(list(log.lines(0, 10_000))) == n


fits("Lines in a server's log")(partial(kept, Log.stderr, b"line"))
fits("The host's notes in a server's log")(partial(kept, Log.note, "note"))


@fits("One line of a server's log")
def log_line(rig, n):
    (log := Log()).stdout(b"." * n)
    return len(next(log.lines(0, 1)).text) == n
