"""A session's workflows. The hub schedules them, and the session's own host owns their runs, as it does any other's."""

import asyncio

from actors.relay import PASSING, relay
from actors.runs.admission import MAX_OPEN_CHILDREN
from actors.runs.orders import ReadStanding
from actors.workflows.messages import (
    LONGEST_WAIT,
    AwaitWorkflow,
    CancelWorkflow,
    CollectResults,
    StartWorkflow,
)
from actors.workflows.plan import Plan, Settings, check_plan
from actors.workflows.shapes import ID_PREFIX, OPEN, Workflow, WorkflowParent
from bus.messages import Ask, Refusal, Result
from bus.requests import DEFAULT_TIMEOUT
from gateway.tools.approval import approve
from gateway.tools.registry import Call
from gateway.workflows import AT_HUB, retry_tasks
from wrappers.documents import BadEntry

MAX_PARALLEL = MAX_OPEN_CHILDREN // 2
TIMEOUT = DEFAULT_TIMEOUT + LONGEST_WAIT
AGAIN_SECONDS = 0.5


async def delegate_tasks(call: Call, id: str, plan: Plan, *, wait: bool) -> object:
    session = call.session
    if session.run and not wait:
        raise Refusal("bad_request", "Your own task would end before the results come, so wait for them.")
    if plan.parallel > MAX_PARALLEL:
        raise Refusal("bad_request", f"parallel: a session's workflow may have {MAX_PARALLEL} tasks open at once.")
    try:
        check_plan(plan)
    except BadEntry as bad:
        raise Refusal("bad_request", bad.explain()) from None
    if not (workflow := await find_own(call, id)):  # a call may be made again after a restart
        standing = await call.services.ask_session(session, ReadStanding())
        await approve(call, "delegate", f"Delegate {len(plan.tasks)} tasks?", _in_words(plan))
        parent = WorkflowParent(session.id, session.host, standing.stops)
        workflow = await _ask(call, StartWorkflow(id, plan.within(standing.cwd), parent=parent), persist=True)
    return await _attend(call, workflow, wait=wait)


async def act_on(call: Call, workflow: Workflow, action: str) -> object:
    if action == "cancel":
        workflow = await _ask(call, CancelWorkflow(workflow.id, "Its parent cancelled the workflow."))
    elif action == "retry":
        await approve(call, "delegate", "Retry the failed tasks of a workflow?", workflow.title)
        workflow = await retry_tasks(call.services, AT_HUB, workflow, ())
    return await _attend(call, workflow, wait=action != "show")


async def find_own(call: Call, id: str) -> Workflow | None:
    """Another session's looks like none."""
    if not id.startswith(ID_PREFIX):
        return None
    try:
        workflow = await _ask(call, AwaitWorkflow(id))
    except Refusal as refusal:
        if refusal.code in ("not_found", "forbidden"):
            return None
        raise
    return workflow if workflow.parent and workflow.parent.session == call.session.id else None


async def _attend(call: Call, workflow: Workflow, *, wait: bool) -> object:
    """However this call ends, the workflow goes on. Results that it does not collect come as a notification."""
    while wait and workflow.state in OPEN:
        workflow = await _ask(call, AwaitWorkflow(workflow.id, LONGEST_WAIT), persist=True)
    if workflow.state in OPEN:
        return {"workflow": workflow.id, "tasks": workflow.counts, "note": "Not done yet. You will be notified."}
    return await _ask(call, CollectResults(workflow.id, again=not wait), persist=True)


async def _ask(call: Call, message: Ask[Result], *, persist: bool = False) -> Result:
    """With ``persist`` it outwaits a hub that is away."""
    while True:
        try:
            return await relay(call.services.node, call.services.address, AT_HUB, message, TIMEOUT)
        except Refusal as refusal:
            if not (persist and refusal.code in PASSING):
                raise
        await asyncio.sleep(AGAIN_SECONDS)


def _in_words(plan: Plan) -> str:
    def chosen(settings: Settings, *more: str) -> list[str]:
        values = ((name, getattr(settings, name)) for name in (*more, *Settings.__struct_fields__))
        return [f"{name}: {', '.join(value) if isinstance(value, tuple) else value}" for name, value in values if value]

    steps = ("\n".join([*chosen(step, "key", "needs"), step.prompt]) for step in plan.tasks)
    return "\n\n".join(["\n".join(chosen(plan)), *steps]).strip()
