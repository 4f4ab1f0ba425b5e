"""Routes for workflows. `{workflow}` is an id, or a unique prefix of one."""

import asyncio
import os
import secrets
from pathlib import PurePath
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from actors.workflows.messages import (
    LONGEST_WAIT,
    WORKFLOWS,
    CancelWorkflow,
    ListWorkflows,
    ReadWorkflow,
    StartWorkflow,
)
from actors.workflows.plan import MAX_BYTES, Plan, read_plan
from actors.workflows.shapes import ID_PREFIX, Workflow, WorkflowGraph
from bus.messages import Refusal
from bus.requests import DEFAULT_TIMEOUT
from gateway.routing import route
from gateway.services import Services
from gateway.workflows import retry_tasks
from wrappers.documents import BadDocument, Document
from wrappers.prompt import Identifier


class NewWorkflow(Struct, frozen=True, forbid_unknown_fields=True):
    """Either a `plan` or the `file` that holds one. Its relative folders, and missing ones, start from `cwd`."""

    cwd: str
    id: Identifier = field(default_factory=lambda: ID_PREFIX + secrets.token_hex(6))
    plan: Plan | None = None
    file: Document | None = None


class WorkflowFilter(Struct, frozen=True):
    prefix: str = ""
    limit: Annotated[int, Meta(ge=1, le=1_000)] = 100


class WorkflowCursor(Struct, frozen=True):
    after: Annotated[int, Meta(ge=0, le=2**53)] = 0
    wait: Annotated[float, Meta(ge=0, le=LONGEST_WAIT)] = 0.0


class TasksToRetry(Struct, frozen=True, forbid_unknown_fields=True):
    keys: tuple[str, ...] = ()


@route("POST", "/workflows")
async def start_workflow(services: Services, body: NewWorkflow) -> Workflow:
    """Check a workflow, store it and start it. One that has this `id` is returned as it is."""
    if bool(body.plan) == bool(body.file):
        raise Refusal("bad_request", "Give either a plan or a file.")
    if not (os.path.isabs(body.cwd) or body.cwd.startswith("~")):
        raise Refusal("bad_request", "cwd must be an absolute path.")
    plan = await asyncio.to_thread(_read, body.file) if body.file else body.plan
    assert plan
    return await services.ask_host(None, WORKFLOWS, StartWorkflow(body.id, plan.within(body.cwd), body.file))


@route("GET", "/workflows")
async def list_workflows(services: Services, query: WorkflowFilter) -> list[Workflow]:
    """List the workflows, the newest first."""
    if not services.home.workflows.exists():  # so their actor need never start
        return []
    return await services.ask_host(None, WORKFLOWS, ListWorkflows(query.prefix, query.limit))


@route("GET", "/workflows/{workflow}")
async def read_workflow(services: Services, workflow: str, query: WorkflowCursor) -> WorkflowGraph:
    """Give a workflow and the tasks that changed since its revision `after`. Wait up to `wait` seconds for one."""
    message = ReadWorkflow((await _resolve(services, workflow)).id, query.after, query.wait)
    return await services.ask_host(None, WORKFLOWS, message, DEFAULT_TIMEOUT + query.wait)


@route("POST", "/workflows/{workflow}/cancel")
async def cancel_workflow(services: Services, workflow: str) -> Workflow:
    """Start no more of a workflow's tasks, and cancel those that are open."""
    return await services.ask_host(None, WORKFLOWS, CancelWorkflow((await _resolve(services, workflow)).id))


@route("POST", "/workflows/{workflow}/retry")
async def retry_workflow(services: Services, workflow: str, body: TasksToRetry) -> Workflow:
    """Try again the tasks with these `keys`, or all that did not complete, and go on downstream of them."""
    return await retry_tasks(services, services.node.address(WORKFLOWS), await _resolve(services, workflow), body.keys)


async def _resolve(services: Services, reference: str) -> Workflow:
    found = await list_workflows(services, WorkflowFilter(reference))
    found = [each for each in found if each.id == reference] or found
    if len(found) > 1:
        raise Refusal("ambiguous", f"The ids of several workflows begin with {reference!r}.")
    if not found:
        raise Refusal("not_found", f"There is no workflow {reference[:100]!r}.")
    return found[0]


def _read(file: Document) -> Plan:
    if len(file.text.encode()) > MAX_BYTES:
        raise Refusal("too_large", f"{file.name}: a workflow may have {MAX_BYTES:,} bytes.")
    try:
        plan = file.parse(read_plan)
    except BadDocument as bad:
        raise Refusal("bad_request", str(bad)) from None
    return replace(plan, title=plan.title or PurePath(file.name).stem[:200])
