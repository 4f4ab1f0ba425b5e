"""The workflows actor: stores each step of a workflow, and then asks for the runs that it has made due."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from time import monotonic

from actors.relay import PASSING
from actors.runs.messages import RUNS, CancelRun, ReadRun, RetryRun, StartRun
from actors.runs.shapes import Delivered, ManagedRun
from actors.session.messages import session_address
from actors.session.notifications import Notify
from actors.session.summary import Session
from actors.workflows.flow import Flow
from actors.workflows.messages import (
    LONGEST_WAIT,
    AwaitWorkflow,
    CancelWorkflow,
    CollectResults,
    ListWorkflows,
    ReadWorkflow,
    RetryWorkflow,
    StartWorkflow,
)
from actors.workflows.plan import check_places, check_plan
from actors.workflows.quoting import compile_prompt, summarise
from actors.workflows.shapes import OPEN, Workflow, WorkflowGraph
from actors.workflows.store import WorkflowStore
from actors.workflows.survey import Offers, survey
from bus.actor import Actor, handler
from bus.address import Address
from bus.codec import Envelope
from bus.messages import Ask, Refusal
from bus.requests import DEFAULT_TIMEOUT
from bus.supervisor import Cell
from wrappers.documents import BadDocument, BadEntry

AGAIN_SECONDS = 0.5
RETURN_SECONDS = 30.0
"""After a restart, a task that fits no host waits this long, since the hosts have yet to dial in."""
COLLECT_SECONDS = 3.0
"""How long a parent's tool call has to take the results, before a notification brings them."""


class WorkflowsActor(Actor):
    def __init__(self, cell: Cell, path: Path) -> None:
        super().__init__(cell)
        self._path = path
        self._hosts_back_by = 0.0
        self._flows: dict[str, Flow] = {}  # the open ones
        self._waiting: defaultdict[str, dict[int, tuple[Envelope, Callable[[], object]]]] = defaultdict(dict)

    def started(self) -> None:
        self._store = WorkflowStore(self._path)
        for id in self._store.unsettled():
            flow = self._flow(id)
            if flow.workflow.state not in OPEN:
                self.later(COLLECT_SECONDS, partial(self._notify, id))
                continue
            self._flows[id], self._hosts_back_by = flow, monotonic() + RETURN_SECONDS
            for key in flow.schedule.open:
                self._pursue(flow, key)

    def stopped(self) -> None:
        if hasattr(self, "_store"):
            self._store.close()

    # Commands

    @handler
    def start_workflow(self, message: StartWorkflow) -> None:
        ask = self.defer()

        def begin(offers: Future[Offers]) -> None:
            try:
                self.node.reply(ask, self._store.find(message.id) or self._begin(message, offers.result()))
            except Refusal as refusal:
                self.node.refuse(ask, refusal)

        surveying = asyncio.run_coroutine_threadsafe(survey(self.node, self.address), self.node.loop)
        surveying.add_done_callback(lambda offers: self.soon(partial(begin, offers)))

    def _begin(self, message: StartWorkflow, offers: Offers) -> Workflow:
        runs_on = message.parent.host if message.parent else self.node.name
        try:
            with message.source.locating() if message.source else nullcontext():
                check_plan(message.plan)
                check_places(message.plan, offers, runs_on)
        except BadDocument as bad:
            raise Refusal("bad_request", str(bad)) from None
        except BadEntry as bad:
            raise Refusal("bad_request", bad.explain()) from None
        return self._step(Flow.begin(message.id, message.plan, runs_on, message.parent), flush=True, new=True)

    @handler
    def cancel(self, message: CancelWorkflow) -> Workflow:
        workflow = self._store.get(message.id)
        if workflow.state != "running":
            return workflow
        flow = self._flows[message.id]
        flow.cancel(message.reason)
        workflow = self._step(flow, flush=True)
        for key in flow.schedule.open:  # this cuts short the wait for each run, and one that is lost is made up for
            self.ask(_runs_of(flow), CancelRun(flow.tasks[key].run, message.reason), lambda _: None)
        return workflow

    @handler
    def retry(self, message: RetryWorkflow) -> Workflow:
        flow = self._flow(message.id)
        if flow.workflow.retries > message.after:
            return flow.workflow
        flow.retry(message.keys, message.parent_stops)
        return self._step(flow, flush=True)

    # Reading

    @handler
    def list_workflows(self, message: ListWorkflows) -> list[Workflow]:
        return self._store.newest(message.prefix, message.limit)

    @handler
    def read(self, message: ReadWorkflow) -> None:
        def graph() -> WorkflowGraph:
            return WorkflowGraph(self._store.get(message.id), self._store.tasks(message.id, message.after))

        self._reply_within(message.wait * (self._store.get(message.id).revision == message.after), message.id, graph)

    @handler
    def await_end(self, message: AwaitWorkflow) -> None:
        wait = message.wait * (self._store.get(message.id).state in OPEN)
        self._reply_within(wait, message.id, partial(self._store.get, message.id))

    def _reply_within(self, seconds: float, id: str, answer: Callable[[], object]) -> None:
        ask = self.defer()
        self._waiting[id][ask.request] = ask, answer
        if seconds:
            self.later(seconds, partial(self._reply, id, ask.request))
        else:
            self._reply(id, ask.request)

    def _reply(self, id: str, request: int) -> None:
        if waiter := self._waiting[id].pop(request, None):
            self.node.reply(waiter[0], waiter[1]())
        if not self._waiting[id]:
            del self._waiting[id]

    def _flow(self, id: str) -> Flow:
        return self._flows.get(id) or self._store.flow(id)

    # Carrying out

    def _step(self, flow: Flow, *, flush: bool = False, new: bool = False) -> Workflow:
        """Save first, then act."""
        due, workflow = flow.advance(), flow.workflow
        self._store.save(flow, flush=flush, new=new)
        self._flows[workflow.id] = flow
        for key in due:
            self._pursue(flow, key)
        for request, (ask, _) in list(self._waiting.get(workflow.id, {}).items()):
            if workflow.state not in OPEN or isinstance(ask.message, ReadWorkflow):
                self._reply(workflow.id, request)
        if workflow.state not in OPEN:
            del self._flows[workflow.id]
            self.later(COLLECT_SECONDS if workflow.parent else 0, partial(self._notify, workflow.id))
        return workflow

    def _pursue(self, flow: Flow, key: str, seen: ManagedRun | None = None) -> None:
        """Each open task has exactly one ask under way, and only the answer to that can end it."""
        task = flow.tasks[key]
        message: Ask[ManagedRun]
        if flow.workflow.reason:
            message = CancelRun(task.run, flow.workflow.reason)
        elif seen:
            message = ReadRun(task.run, LONGEST_WAIT, (seen.state, seen.attempt.waiting))
        else:
            message = self._attempt(flow, key)
        self.ask(_runs_of(flow), message, partial(self._answered, flow, key, message), DEFAULT_TIMEOUT + LONGEST_WAIT)

    def _attempt(self, flow: Flow, key: str) -> StartRun | RetryRun:
        workflow, step, task = flow.workflow, flow.steps[key], flow.tasks[key]
        stops = workflow.parent.stops if workflow.parent else None
        if task.retried:
            return RetryRun(task.run, task.retried, stops)
        return StartRun(
            id=task.run,
            spec=flow.plan.spec(step, compile_prompt(step, self._store.results(workflow.id, step.quoted))),
            parent=workflow.parent.session if workflow.parent else None,
            workflow=workflow.id,
            key=key,
            parent_stops=stops,
        )

    def _answered(self, flow: Flow, key: str, asked: Ask[ManagedRun], done: Future[ManagedRun]) -> None:
        cancelling = isinstance(asked, CancelRun)
        try:
            flow.hear(key, done.result())
        except Refusal as refusal:
            if refusal.code in PASSING or (refusal.code == "no_fit" and monotonic() < self._hosts_back_by):
                flow.hold(key)
                self.later(AGAIN_SECONDS, partial(self._pursue, flow, key))
                return self._keep_news(flow)
            if not cancelling:
                flow.end(key, "failed", refusal.reason)
        if cancelling and key in flow.schedule.open:  # before its attempt was made
            flow.end(key, "cancelled", flow.workflow.reason)
        if key in flow.schedule.open:
            self._pursue(flow, key, done.result())
        return self._keep_news(flow)

    def _keep_news(self, flow: Flow) -> None:
        if flow.unsaved:
            self._step(flow)

    # The parent's results

    @handler
    def collect(self, message: CollectResults) -> str:
        flow = self._flow(message.id)
        if flow.workflow.state in OPEN or (flow.workflow.delivered == "notification" and not message.again):
            return f"The results of the workflow {message.id} come to you as a notification."
        self._deliver(flow, "tool")
        return self._summary(flow)

    def _notify(self, id: str) -> None:
        flow = self._flow(id)
        parent = flow.workflow.parent
        if flow.workflow.state in OPEN:  # it was retried, and will end again
            return None
        if not parent or flow.workflow.delivered in ("tool", "not_wanted"):
            return self._store.settle(id)
        self._deliver(flow, "notification")
        notice = Notify(f"workflow {id} ended after {flow.workflow.retries} retries", self._summary(flow))

        def sent(done: Future[Session]) -> None:
            refusal = done.exception()
            if isinstance(refusal, Refusal) and refusal.code in PASSING:
                self.later(COLLECT_SECONDS, partial(self._notify, id))
            elif self._store.get(id).revision == flow.workflow.revision:
                self._store.settle(id)

        return self.ask(session_address(parent.host, parent.session), notice, sent)

    def _deliver(self, flow: Flow, way: Delivered) -> None:
        """The way is saved before it is taken, and the first one stays."""
        if not flow.workflow.delivered:
            flow.amend(delivered=way)
            self._store.save(flow, flush=True)

    def _summary(self, flow: Flow) -> str:
        return summarise(flow.workflow, self._store.results(flow.workflow.id, flow.tasks))


def _runs_of(flow: Flow) -> Address:
    return f"{flow.workflow.runs_on}/{RUNS}"
