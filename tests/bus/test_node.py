import asyncio
import errno
import gc
import threading
import weakref
from functools import wraps

import pytest

from bus.actor import Actor, LoopActor, handler
from bus.codec import Envelope
from bus.messages import Ask, Message, Refusal
from bus.node import Node
from bus.office import ListActors, ListDeadLetters, Subscribe, Unsubscribe
from bus.supervisor import Policy


class Note(Message, frozen=True):
    number: int


class Notes(Ask[list[int]], frozen=True):
    pass


class Do(Ask[str], frozen=True):
    what: str


class Worker(Actor):
    def __init__(self, cell, notes, gate):
        super().__init__(cell)
        self.notes, self.gate = notes, gate

    @handler
    def note(self, message: Note):
        self.notes.append(message.number)

    @handler
    def list_notes(self, message: Notes):
        return self.notes

    @handler
    def do(self, message: Do):
        match message.what:
            case "crash":
                raise ValueError("planted")
            case "exit":
                raise SystemExit
            case "refuse":
                raise Refusal("no", "Not that.")
            case "garble":
                return object()
            case "starve":
                raise OSError(errno.ENOSPC, "No space")
            case "block":
                self.gate.wait()
            case "retire":
                self.stop()
            case "set a timer":
                self.later(3_600, self.stop)
            case "publish":
                for number in range(5_000):
                    self.node.publish(self.address, Note(number))
        return "done"


class LoopWorker(LoopActor, Worker):
    pass


class Rig:
    def __init__(self):
        self.node = Node("here")
        self.gate = threading.Event()

    def factory(self, kind=Worker):
        notes = []
        return lambda cell: kind.start(cell, notes, self.gate)

    def start(self, path, kind=Worker, **policy):
        return self.node.supervisor.start(path, self.factory(kind), Policy(**{"first_backoff": 0.001, **policy}))

    def tell(self, path, message, sender="test"):
        self.node.send(Envelope(f"here/{path}", f"here/{sender}", message))

    def ask(self, path, message, timeout=30):
        return asyncio.wrap_future(self.node.ask("here/test", f"here/{path}", message, timeout))

    async def refusal(self, *arguments):
        with pytest.raises(Refusal) as caught:
            await self.ask(*arguments)
        return caught.value

    async def until(self, condition):
        while not condition():
            await asyncio.sleep(0.001)

    async def block(self, cell):
        blocked = self.ask(cell.address.partition("/")[2], Do("block"))
        await self.until(lambda: cell.actor.envelope)
        return blocked


def on_a_node(test):
    async def run(options):
        rig = Rig()
        try:
            await test(rig, **options)
        finally:
            rig.gate.set()
            await rig.node.close()

    @wraps(test)
    def wrapped(rig, **options):
        asyncio.run(run(options))

    return pytest.mark.parametrize("rig", [None], ids=[""])(wrapped)


both_kinds = pytest.mark.parametrize("kind", [Worker, LoopWorker])


@both_kinds
@on_a_node
async def test_messages_arrive_in_order_and_a_refusal_harms_nothing(rig, kind):
    cell = rig.start("w", kind)
    for number in range(500):
        rig.tell("w", Note(number))
    assert (await rig.refusal("w", Do("refuse"))).reason == "Not that."
    assert await rig.ask("w", Notes()) == list(range(500))
    assert cell.restarts == 0


@both_kinds
@pytest.mark.parametrize("fault", ["crash", "exit"])
@on_a_node
async def test_a_crashed_actor_restarts_with_its_mail_and_its_neighbour_goes_on(rig, kind, fault):
    cell, neighbour = rig.start("w", kind), rig.start("n", kind)
    crash = rig.ask("w", Do(fault))
    rig.tell("w", Note(1))
    assert await rig.ask("w", Notes()) == [1]
    assert crash.exception().code == "crashed"
    assert await rig.ask("n", Do("nothing")) == "done"
    assert (cell.restarts, neighbour.restarts) == (1, 0)


@on_a_node
async def test_an_actor_that_cannot_start_is_parked_after_its_budget_and_then_tried_again(rig):
    class Unstartable(Worker):
        def started(self):
            if not self.gate.is_set():
                raise OSError("no disk")

    cell = rig.start("w", Unstartable, budget=3, parked_for=0.2)
    refusal = await rig.refusal("w", Notes())
    assert (refusal.code, cell.restarts) == ("unavailable", 4)
    assert "no disk" in refusal.reason
    rig.gate.set()
    await rig.until(lambda: cell.state == "running")
    assert await rig.ask("w", Notes()) == []


@on_a_node
async def test_want_of_space_or_of_a_parked_actor_parks_briefly_and_spends_no_budget(rig):
    class Dependent(Worker):
        def started(self):
            self.call("here/w", Notes())

    cell = rig.start("w", budget=1, parked_for_want=0.1)
    for _ in range(2):
        await rig.refusal("w", Do("starve"))
    dependent = rig.start("d", Dependent, budget=0, parked_for_want=0.01)
    await rig.until(lambda: cell.state == "running" and cell.restarts == 2)
    async with asyncio.timeout(30):
        await rig.until(lambda: dependent.state == "running")
    await rig.refusal("w", Do("crash"))
    assert await rig.ask("w", Notes()) == []


@on_a_node
async def test_an_actor_that_a_shutdown_keeps_from_starting_is_unavailable(rig):
    rig.node.supervisor.start_on_demand("w", rig.factory())
    await rig.node.supervisor.stop(30)
    assert (await rig.refusal("w", Notes())).code == "unavailable"


@on_a_node
async def test_an_answer_that_cannot_be_sent_is_refused_at_once(rig):
    rig.start("w")
    assert (await rig.refusal("w", Do("garble"))).code == "crashed"


@on_a_node
async def test_the_budget_returns_once_an_actor_is_stable(rig):
    rig.start("w", budget=1, stable_after=0)
    assert [(await rig.refusal("w", Do("crash"))).code for _ in range(4)] == ["crashed"] * 4


@on_a_node
async def test_a_full_mailbox_refuses_and_is_measured(rig):
    blocked = await rig.block(rig.start("w", capacity=3))
    for number in range(5):
        rig.tell("w", Note(number))
    assert (await rig.refusal("w", Notes())).code == "busy"
    [report] = [report for report in await rig.ask("bus", ListActors()) if report.kind == "w"]
    assert (report.mailbox, report.capacity, report.refused) == (3, 3, 3)
    letters = {(each.kind, each.reason): each.count for each in await rig.ask("bus", ListDeadLetters())}
    assert letters == {("Note", "busy"): 2, ("Notes", "busy"): 1}
    rig.gate.set()
    await blocked


@on_a_node
async def test_an_ask_that_cannot_be_carried_is_refused_and_not_left_to_its_deadline(rig):
    rig.start("w")
    for what in (2**64, 1):
        assert (await rig.refusal("w", Do(what))).code == "bad_request"


@on_a_node
async def test_stop_passes_a_full_mailbox(rig):
    cell = rig.start("w", capacity=1)
    blocked = await rig.block(cell)
    rig.tell("w", Note(1))
    await rig.until(lambda: cell.mailbox)
    stopping = asyncio.create_task(cell.stop())
    await rig.until(lambda: len(cell.mailbox) == 2)
    rig.gate.set()
    await asyncio.gather(blocked, stopping)
    assert [envelope.message for envelope in cell.mailbox.envelopes()] == [Note(1)]


@on_a_node
async def test_an_ask_that_timed_out_is_not_carried_out_later(rig):
    cell = rig.start("w")
    blocked = await rig.block(cell)
    assert (await rig.refusal("w", Do("crash"), 0.01)).code == "timeout"
    await rig.until(lambda: cell.mailbox.oldest_age() > 0.01)
    rig.gate.set()
    await blocked
    assert await rig.ask("w", Notes()) == []
    assert cell.restarts == 0


@on_a_node
async def test_undeliverable_asks_are_refused_at_once(rig):
    assert (await rig.refusal("nobody", Notes())).code == "no_actor"
    assert (await rig.refusal("bus", Notes())).code == "unhandled"


@on_a_node
async def test_an_actor_on_demand_retires_and_loses_no_message(rig):
    rig.node.supervisor.start_on_demand("w", rig.factory())
    for number in range(50):
        rig.tell("w/1", Do("retire"))
        rig.tell("w/1", Note(number))
    assert await rig.ask("w/1", Notes()) == list(range(50))
    rig.tell("w/1", Do("retire"))
    await rig.until(lambda: "here/w/1" not in rig.node.supervisor.cells)


@on_a_node
async def test_a_timer_keeps_no_retired_actor_in_memory(rig):
    rig.node.supervisor.start_on_demand("w", rig.factory())
    await rig.ask("w/1", Do("set a timer"))
    actor = weakref.ref(rig.node.supervisor.cells["here/w/1"].actor)
    rig.tell("w/1", Do("retire"))
    await rig.until(lambda: "here/w/1" not in rig.node.supervisor.cells)
    await rig.until(lambda: (gc.collect(), actor())[1] is None)


@on_a_node
async def test_a_subscription_outlasts_a_crash_and_a_burst_arrives_whole(rig):
    rig.start("w"), rig.start("reader", LoopWorker)
    rig.tell("bus", Subscribe("here/w"), sender="reader")
    await rig.refusal("w", Do("crash"))
    await rig.ask("w", Do("publish"))
    rig.tell("bus", Unsubscribe("here/w"), sender="reader")
    await rig.ask("w", Do("publish"))
    assert await rig.ask("reader", Notes()) == list(range(5_000))


@on_a_node
async def test_the_rest_of_a_step_comes_before_other_mail_and_a_busy_actor_is_left_alone(rig):
    cell = rig.start("w")
    actor = cell.actor

    def step():
        actor.soon(lambda: actor.notes.append(3))
        actor.notes.append(1)
        return True

    await rig.ask("w", Notes())
    await rig.until(lambda: actor.step_in(step, rest=lambda: actor.notes.append(2)))
    blocked = await rig.block(cell)
    assert not actor.step_in(step, rest=print)
    rig.gate.set()
    await blocked
    assert await rig.ask("w", Notes()) == [1, 2, 3]

    await rig.until(lambda: actor.step_in(lambda: 1 / 0, rest=print))
    assert await rig.ask("w", Notes()) == [1, 2, 3]
    assert cell.restarts == 1
    assert "division by zero" in cell.last_failure


@on_a_node
async def test_envelopes_keep_their_order_between_the_loop_and_a_thread(rig):
    rig.start("w")
    for number in range(0, 200, 4):
        rig.tell("w", Note(number))
        rig.tell("w", Note(number + 1))
        sender = threading.Thread(target=lambda n=number: [rig.tell("w", Note(n + more)) for more in (2, 3)])
        sender.start()
        sender.join()
    assert await rig.ask("w", Notes()) == list(range(200))
