"""Measuring, peeking, restarting, tapping and redacting, on one node."""

import asyncio
import threading
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct

from actors.fleet.messages import Invitation
from actors.session.messages import Respond
from actors.terminals import TypeKeys
from bus import taps
from bus.actor import handler
from bus.codec import Envelope, encode, typed, unpack
from bus.messages import Refusal, Reply, Secret
from bus.meter import PERIOD, Meter
from bus.office import EndTap, ReadTap, RestartActor, ShowActor
from bus.redaction import redact
from gateway.push.messages import StartPush, Subscription, SubscriptionKeys
from tests.bus.test_node import Do, LoopWorker, Note, Notes, Worker, on_a_node
from wrappers.timeline.items import Answer


class Stubborn(Worker):
    @handler
    def do(self, message: Do):
        with suppress(BaseException):
            while message.what == "spin":
                pass
            self.gate.wait()
        self.tell(self.address, Note(-1))

    def stopped(self):
        self.notes.append(0)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("bus.supervisor.RESTART_PATIENCE", 0.2)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(1e-6, 10), min_size=1, max_size=200))
def test_the_meter_is_right_to_five_percent_and_forgets(durations):
    meter = Meter(now=0)
    for seconds in durations:
        meter.note(20 - seconds, 20)
    middle = sorted(durations)[(len(durations) - 1) // 2]
    reading = meter.read(PERIOD + 10)
    assert reading.p50_ms == pytest.approx(middle * 1000, rel=0.05, abs=0.001)
    assert reading.p50_ms <= reading.p99_ms <= max(durations) * 1050 + 0.001
    assert reading.rate == pytest.approx(len(durations) / (PERIOD + 10), abs=0.01)
    assert meter.read(2 * PERIOD) == (0, None, None)


@on_a_node
async def test_a_stuck_actor_is_seen_into_and_then_fenced(rig):
    for what in ("block", "spin"):
        rig.gate.clear()
        cell = rig.start(what, Stubborn)
        stuck = rig.ask(what, Do(what))
        await rig.until(lambda cell=cell: cell.actor.envelope)
        thread = cell.actor.thread
        rig.tell(what, Note(1))
        hidden, shown = [await rig.ask("bus", ShowActor(cell.address, contents)) for contents in (False, True)]
        assert [seen.waiting[0].contents for seen in (hidden, shown)] == [None, {"number": 1}]
        assert shown.actor.in_hand == "Do"
        assert any("in do" in frame for frame in shown.stack)

        report = await rig.ask("bus", RestartActor(cell.address))
        assert (report.restarts, report.last_failure) == (1, "Restarted while stuck in Do")
        with pytest.raises(Refusal, match="was stuck"):
            await stuck
        rig.gate.set()
        await asyncio.to_thread(thread.join)
        assert await rig.ask(what, Notes()) == [0, 1]


@on_a_node
async def test_idle_parked_and_loop_actors_restart(rig):
    cells = [rig.start("idle"), rig.start("loop", LoopWorker), rig.start("parked", budget=0, parked_for=0.3)]
    await rig.refusal("parked", Do("crash"))
    await rig.until(lambda: cells[2].state == "parked")
    seen = await rig.ask("bus", ShowActor("here/parked"))
    assert (seen.actor.trouble, seen.actor.failed_at > 0) == ("parked", True)
    assert 'raise ValueError("planted")' in seen.traceback
    for address in [*(cell.address for cell in cells), "here/bus"]:
        before = rig.node.supervisor.cells[address].actor
        assert (await rig.ask("bus", RestartActor(address))).state == "running"
        assert rig.node.supervisor.cells[address].actor not in (before, None)
    assert [await rig.ask(path, Notes()) for path in ("idle", "loop", "parked")] == [[]] * 3
    assert [cell.last_failure for cell in cells[:2]] == [None, None]
    assert (await rig.refusal("bus", RestartActor("here/nobody"))).code == "not_found"


@on_a_node
async def test_a_callback_has_a_name(rig):
    cell, taken = rig.start("w"), threading.Event()

    def dawdle():
        taken.set()
        rig.gate.wait()

    cell.actor.soon(dawdle)
    await rig.until(taken.is_set)
    assert (await rig.ask("bus", ShowActor("here/w"))).in_hand.kind == "test_a_callback_has_a_name.dawdle"


@on_a_node
async def test_a_tap_is_bounded_and_ends_unless_it_is_read(rig):
    def read():
        return asyncio.wrap_future(rig.node.ask("here/tap/1", "here/bus", ReadTap("*", contents=False)))

    rig.start("w", LoopWorker)
    await read()
    for number in range(taps.CAPACITY + 7):
        rig.tell("w", Note(number))
    batch = await read()
    assert (len(batch.envelopes), batch.dropped) == (taps.CAPACITY, 7)
    assert {(each.kind, each.contents) for each in batch.envelopes} == {("Note", None)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(taps, "LEASE_SECONDS", 0.01)
        assert (await read()).envelopes == []
    await rig.until(lambda: not rig.node.taps)

    for reader in ("here/tap/2", "hub/tap/3"):
        rig.node.taps.read(reader, "*", contents=False)
    rig.node.link_changed("hub", up=False)
    assert list(rig.node.taps) == ["here/tap/2"]
    rig.tell("bus", EndTap(), sender="tap/2")
    await rig.ask("w", Notes())
    assert not rig.node.taps


def test_a_host_that_knows_of_no_traces_reads_a_traced_envelope():
    *_, body = unpack(encode(Envelope("a/b", "c/d", Note(3), trace=7)), tuple[str, str, int, float, str, dict])
    assert (len(body), typed(body, Note)) == (2, Note(3))


def test_secrets_are_never_shown():
    class Later(Struct):
        note: str
        api_key: str
        phrase: Secret[str] | None
        headers: dict[str, str]
        other: object

    word = "hunter2"
    for holder in [
        Respond(1, Answer(answers={"q": (word,)})),
        Invitation(word, "hub:1", 0),
        Reply({"code": word}),
        TypeKeys("s", 1, 0, word.encode(), None, False),
        StartPush(word, Subscription(f"https://push/{word}", SubscriptionKeys(word, word)), []),
        Later("plain", word, word, {"Authorization": word}, {word}),
    ]:
        assert word not in repr(shown := redact(holder))
    assert shown["note"] == "plain"
    assert len(repr(redact(["x" * 10_000] * 10_000))) < 25_000
