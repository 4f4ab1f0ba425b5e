"""The tools by which an agent delegates, follows its runs, and reports on the one that it works for."""

import asyncio
import secrets
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from actors.relay import PASSING, UNDECIDED
from actors.runs.messages import RUNS, CancelRun, ListRuns, ReadRun, RetryRun, StartRun
from actors.runs.orders import Attend, FileReport, Leave
from actors.runs.shapes import ManagedRun, RunSpec
from actors.runs.states import check_retry
from actors.runs.wording import result_of
from actors.workflows.plan import MAX_TASKS, PARALLEL, Plan, Step
from actors.workflows.shapes import ID_PREFIX
from bus.codec import Envelope
from bus.messages import Ask, Message, Refusal, Result
from gateway.tools.approval import approve
from gateway.tools.registry import Call, tool
from gateway.tools.scope import Member, scope_source
from gateway.tools.workflows import act_on, delegate_tasks, find_own
from gateway.workflows import reopen_task
from wrappers.timeline.runs import Report

WAIT_SECONDS = 20.0
HANDOVER_SECONDS = 0.3
"""For a result to reach the agent. After a crash within this time, the parent's timeline shows whether it did."""


class Delegation(RunSpec, frozen=True, kw_only=True, forbid_unknown_fields=True):
    harness: str = ""
    prompt: Annotated[str, Meta(pattern=r"\S", max_length=200_000)] = ""
    tasks: Annotated[tuple[Step, ...], Meta(max_length=MAX_TASKS)] = ()
    parallel: Annotated[int, Meta(ge=1)] = PARALLEL
    wait: bool = True


class RunsRequest(Struct, forbid_unknown_fields=True):
    action: Literal["list", "show", "wait", "cancel", "retry"] = "list"
    run: str | None = None


@tool("delegate", "{harness, prompt} has another agent do a task; returns its result")
async def delegate(call: Call, arguments: Delegation) -> object:
    """Have a new agent (`harness`: claude, codex, opencode, gemini...) do a task, and get its result when it ends.

    The child sees only `prompt`, so say all that it needs. `host` is a name or "auto"; `cwd` is a folder there, by
    default yours. It has at most your permission. Only the state "completed" means done. With `wait` false this returns
    at once. Then, or if this call is cut, the result comes as a notification: do not delegate again.

    For several tasks, give `tasks` instead of `prompt`; the other arguments are their defaults. Independent ones run in
    parallel. Each starts when all that it `needs` have completed, and gets their results. All results return at once.
    """
    fields = asdict(arguments)
    wait = fields.pop("wait")
    id = call.id_for(fields, 12)
    tasks, parallel = fields.pop("tasks"), fields.pop("parallel")
    if bool(tasks) == bool(arguments.prompt) or not (tasks or arguments.harness):
        raise Refusal("bad_request", "Give either `harness` and `prompt`, or `tasks`.")
    if tasks:
        plan = Plan(tasks=tasks, parallel=parallel, **{name: value for name, value in fields.items() if value})
        return await delegate_tasks(call, ID_PREFIX + id, plan, wait=wait)
    spec = RunSpec(**fields)
    if not await _ask(call, ListRuns(parent=call.session.id, prefix=id)):  # a call may be made again after a restart
        await _get_leave(call, spec)
    return await _attend(call, id, StartRun(id=id, spec=spec, parent=call.session.id), wait=wait)


@tool("runs", "lists, awaits, cancels or retries your delegated runs")
async def runs(call: Call, arguments: RunsRequest) -> object:
    """List the runs that you started, or act on one `run` or workflow. `wait` and `retry` return when it has ended."""
    if arguments.action == "list":
        return [_in_brief(run) for run in await _ask(call, ListRuns(parent=call.session.id))]
    found = await _ask(call, ListRuns(parent=call.session.id, prefix=arguments.run, limit=2)) if arguments.run else []
    if not found and arguments.run and (workflow := await find_own(call, arguments.run)):
        return await act_on(call, workflow, arguments.action)
    if len(found) != 1:
        raise Refusal("not_found", "You started no such run. The action `list` gives the ids.")
    run = found[0]
    if arguments.action == "retry":
        check_retry(run)
        await _get_leave(call, run.spec)
        await reopen_task(call.services, run)
    asks: dict[str, Ask[ManagedRun]] = {
        "cancel": CancelRun(run.id, "Its parent cancelled it."),
        "retry": RetryRun(run.id, run.attempt.number),
    }
    if run.has_ended and not run.owed and arguments.action != "retry":  # it is asked for again, and not delivered
        return result_of(run)
    first = asks.get(arguments.action, ReadRun(run.id))
    return await _attend(call, run.id, first, wait=arguments.action in ("wait", "retry"))


@tool("report", "gives the outcome of a task that was delegated to you")
async def report(call: Call, arguments: Report) -> str:
    """Say how your delegated task went, and then end your turn.

    "completed" means that all of it is done and checked, so `unfinished` is empty. Give each claim its sources.
    """
    await call.services.ask_session(call.session, FileReport(arguments))
    return "Recorded. End your turn now."


@scope_source
async def _children(call: Call) -> list[Member]:
    started = [run for run in await _ask(call, ListRuns(parent=call.session.id)) if run.attempt.started]
    return [Member(run.attempt.session, run.attempt.host, "child", run.title) for run in started]


async def _get_leave(call: Call, spec: RunSpec) -> None:
    chosen = [f"{name}: {value}" for name, value in asdict(spec).items() if value and name not in ("harness", "prompt")]
    await approve(call, "delegate", f"Delegate a task to {spec.harness[:64]}?", "\n".join([*chosen, spec.prompt]))


async def _attend(call: Call, id: str, first: Ask[ManagedRun], *, wait: bool) -> object:
    """However this call ends, the run goes on. Only a result that it returns is not sent as a notification."""
    node, token, got = call.services.node, secrets.token_hex(8), None

    def tell(message: Message) -> None:
        node.send(Envelope(node.address(RUNS), call.services.address, message))

    def leave() -> None:
        given = got if call.answered else None
        node.loop.call_later(HANDOVER_SECONDS if given else 0, tell, Leave(id, token, given))

    call.afterwards = leave
    tell(Attend(id, token))
    run = await _until_decided(call, first)
    while wait and not run.has_ended:
        tell(Attend(id, token))  # the owner may have restarted
        try:
            run = await _ask(call, ReadRun(id, WAIT_SECONDS))
        except Refusal as refusal:
            if refusal.code not in PASSING:
                raise
            await asyncio.sleep(1)
    if not run.has_ended:
        return {**_in_brief(run), "output": run.attempt.output, "note": "Not done yet. You will be notified."}
    if run.delivered == "notification":
        return f"The run {id} has ended, and its result comes as a notification."
    got = run.attempt.number
    return result_of(run)


async def _until_decided(call: Call, message: Ask[ManagedRun]) -> ManagedRun:
    """An agent takes any refusal to mean that nothing has started, and would delegate again."""
    while True:
        try:
            return await _ask(call, message)
        except Refusal as refusal:
            if refusal.code not in UNDECIDED:
                raise
        await asyncio.sleep(1)


def _in_brief(run: ManagedRun) -> dict[str, object]:
    attempt = run.attempt
    return {
        "run": run.id,
        "title": run.title,
        **({"workflow": run.workflow} if run.workflow else {}),
        "state": run.state,
        "waiting": attempt.waiting,
        "attempt": attempt.number,
        "harness": attempt.harness,
        "host": attempt.host,
    }


async def _ask(call: Call, message: Ask[Result]) -> Result:
    return await call.services.ask_host(None, RUNS, message)
