"""What routes and tools share of workflows, and what the hub lets a host do: steer those of its own sessions."""

from actors.relay import HUB, relay
from actors.runs.orders import ReadStanding
from actors.runs.shapes import ManagedRun
from actors.session.messages import session_address
from actors.workflows.messages import (
    WORKFLOWS,
    AwaitWorkflow,
    CancelWorkflow,
    CollectResults,
    ListWorkflows,
    RetryWorkflow,
    StartWorkflow,
)
from actors.workflows.shapes import Workflow
from bus.address import Address
from bus.messages import Refusal
from gateway.relay import grant
from gateway.services import Services

AT_HUB = f"{HUB}/{WORKFLOWS}"


async def retry_tasks(services: Services, at: Address, workflow: Workflow, keys: tuple[str, ...]) -> Workflow:
    """A Stop of its parent that came before this no longer counts."""
    stops = 0
    if parent := workflow.parent:
        stops = (await services.ask(session_address(parent.host, parent.session), ReadStanding())).stops
    return await relay(services.node, services.address, at, RetryWorkflow(workflow.id, workflow.retries, keys, stops))


async def reopen_task(services: Services, run: ManagedRun) -> None:
    """Have the workflow of a run that is about to be retried, if it has one, go on from that."""
    if run.workflow and run.key:
        at = AT_HUB if run.parent else f"{run.owner}/{WORKFLOWS}"
        try:
            workflow = await relay(services.node, services.address, at, AwaitWorkflow(run.workflow))
            await retry_tasks(services, at, workflow, (run.key,))
        except Refusal as refusal:
            if refusal.code != "not_found":  # a run may outlast the record of its workflow
                raise


async def _is_not_anothers(services: Services, origin: str, to: Address, id: str) -> bool:
    if to != services.node.address(WORKFLOWS):
        return False
    return all(each.runs_on == origin for each in await services.ask(to, ListWorkflows(id, -1)) if each.id == id)


@grant
async def _start(services: Services, origin: str, to: Address, message: StartWorkflow) -> bool:
    """Its runs are then the origin's, and held to the grants of those."""
    is_its_own = message.parent is not None and message.parent.host == origin
    return is_its_own and await _is_not_anothers(services, origin, to, message.id)


@grant
async def _await(services: Services, origin: str, to: Address, message: AwaitWorkflow) -> bool:
    return await _is_not_anothers(services, origin, to, message.id)


@grant
async def _collect(services: Services, origin: str, to: Address, message: CollectResults) -> bool:
    return await _is_not_anothers(services, origin, to, message.id)


@grant
async def _cancel(services: Services, origin: str, to: Address, message: CancelWorkflow) -> bool:
    return await _is_not_anothers(services, origin, to, message.id)


@grant
async def _retry(services: Services, origin: str, to: Address, message: RetryWorkflow) -> bool:
    return await _is_not_anothers(services, origin, to, message.id)
