"""Limits on plugins."""

import json
import re
from functools import partial
from io import BytesIO
from unittest.mock import Mock

from actors.plugins import sources
from actors.plugins.actor import PluginsActor
from bus.codec import pack
from gateway.plugins import calls
from gateway.plugins.board import Board
from tests.limits.table import elsewhere, fits, limit, size
from tests.plugins.support import install, listed, offer, write_plugin
from tests.plugins.test_package import zipped
from tests.plugins.test_surface import PUPPET, puppet
from tests.plugins.test_wrapper import answering, wrapper_with
from wrappers.plugin.package import read_package, read_zip

BRIDGE = "plugins/runtime/bridge"
RATES = {
    "prompts": calls.PROMPTS,
    "notices": calls.NOTICES,
    "reads of sessions": calls.READS,
    "calls on storage": calls.STORAGE,
    "messages": calls.MESSAGES,
    "statuses and addresses": calls.REPORTS,
}

for name, constant in {
    "A frame's calls in a second": "CALLS_PER_SECOND",
    "A frame's call": "MAX_CHARACTERS",
    "A frame's messages of any kind in a second": "FLOOD_PER_SECOND",
}.items():
    elsewhere(name, f"{BRIDGE}.ts:{constant}", f"frontend/web/src/{BRIDGE}.test.ts", constant)
elsewhere(
    "The time for a plugin's tool, route or operation",
    "gateway.plugins.serving.CALL_SECONDS",
    "tests/plugins/test_server.py",
    "test_a_server_that_misbehaves_is_ended",
)
elsewhere(
    "Messages of one socket that a plugin has yet to answer",
    "gateway.plugins.messages.MAX_UNDER_WAY",
    "tests/plugins/test_surface.py",
    "MAX_UNDER_WAY + 1",
)


@size("A plugin, zipped or not")
def package(rig, n):
    read_zip(zipped(["a", bytes(n)]))


@size("A plugin's files")
def files(rig, n):
    read_zip(zipped(*([str(each)] for each in range(n))))


@size("A plugin's manifest")
def manifest(rig, n):
    file = write_plugin(rig.folder) / "outrider-plugin.json"
    file.write_text(file.read_text().ljust(n))
    return read_package(file.parent).manifest


@fits("Offers that wait for consent")
def offers(rig, n):
    first, *_ = [offer(rig.host, write_plugin(rig.folder, f"acme.n{n}-{each}")) for each in range(n)]
    return rig.host.api.post("/plugins", json={"source": first["source"], "digest": first["digest"]}).is_success


@fits("An offer's wait for consent")
def offer_wait(rig, n):
    rig.monkeypatch.setattr("actors.plugins.actor.monotonic", lambda: n - 0.5)
    actor = Mock(_offers={"offer": Mock(made=0)})
    PluginsActor._forget_old_offers(actor)
    return actor._offers


@size("Downloading a plugin")
def download(rig, n):
    """By the clock that it is shown, the zip comes ``n`` seconds after the request."""
    opener = Mock()
    opener.return_value.open.return_value = BytesIO(zipped(["a"]))
    rig.monkeypatch.setattr(sources, "build_opener", opener)
    rig.monkeypatch.setattr(sources, "time", Mock(**{"monotonic.side_effect": [0, n]}))
    sources.fetch("http://localhost/a.zip", None)


def puppet_path(rig):
    if not listed(rig.host, PUPPET):
        install(rig.host, puppet(rig.folder, "storage", "notices"))
    return f"/plugins/{PUPPET}"


def padded(n, shape, encode=pack):
    """Return the text with which ``shape(text)`` has ``n`` bytes."""
    return "x" * (n - (len(encode(shape("x" * (n - 99)))) - (n - 99)))


@size("A setting's text")
def setting(rig, n):
    rig.patch(f"{puppet_path(rig)}/settings", values={"colour": "x" * n})


@size("A plugin's storage, as JSON")
def storage(rig, n):
    rig.post(f"{puppet_path(rig)}/calls/storage.set", key="k", value="x" * (n - len('{"k":""}')))


@size("A plugin's message, as CBOR")
def message(rig, n):
    rig.post(f"{puppet_path(rig)}/calls/messages.publish", name="ignored", data=padded(n, str))


@size("The body for a plugin's route")
def route_body(rig, n):
    rig.put(f"{puppet_path(rig)}/routes/echo/one", raw=b"\xff" * n)


@size("A call of a plugin's tool or operation, as CBOR")
def operation(rig, n):
    text = padded(n, lambda text: {"id": "call", "arguments": {"method": "storage.keys", "padding": text}})
    rig.post(f"{puppet_path(rig)}/operations/call", method="storage.keys", padding=text)


def rate_limit(rate, rig, most):
    board, moment = Board(Mock()), 0
    rig.monkeypatch.setattr("gateway.plugins.board.time", Mock(monotonic=lambda: moment))
    for _ in range(most - 1):
        board.spend(PUPPET, rate)
    seconds = int(re.search(r"in (\d+) s", rig.row.value)[1])
    moment = seconds - 0.01
    rig.refuses_past(most, lambda n: board.spend(PUPPET, rate))
    moment = seconds
    board.spend(PUPPET, rate)


for what, rate in RATES.items():
    limit(f"A plugin's {what}")(partial(rate_limit, rate))


@fits("The state of a plugin's wrapper, as JSON")
def wrapper_state(rig, n):
    wrapper = wrapper_with(lambda method, params: {"state": {"k": "x" * (n - len('{"k":""}'))}, "ops": []})
    wrapper.feed([b"line"])
    return not wrapper.is_stalled


@fits("A line for a plugin's wrapper")
def wrapper_line(rig, n):
    wrapper = wrapper_with(answering())
    wrapper.feed([b"x" * n])
    return not wrapper.timeline.unsaved


@size("A path in a plugin")
def path(rig, n):
    read_zip(zipped(["a"], [("folder/" * 100)[: n - 1] + "x"]))


@size("A plugin's notice")
def notice(rig, n):
    rig.post(f"{puppet_path(rig)}/calls/notices.show", text="x" * n)


@size("Nesting of the JSON that a plugin sends or gets")
def nesting(rig, n):
    rig.post(f"{puppet_path(rig)}/calls/storage.set", key="k", value=json.loads("[" * n + "0" + "]" * n))
