"""What the hub lets a run's owner do on other hosts: start a child, and follow and end its own."""

from actors.runs.orders import CHILDREN, BeginAttempt, CheckAttempt, EndAttempt, FollowAttempt, PlaceAttempt
from actors.session.messages import GATEWAY
from bus.address import Address, path_of
from gateway.relay import grant
from gateway.services import Services
from gateway.shapes import NewSession


@grant
async def _place(services: Services, origin: str, to: Address, message: PlaceAttempt) -> bool:
    return to == services.node.address(GATEWAY)


@grant
async def _check(services: Services, origin: str, to: Address, message: CheckAttempt) -> bool:
    return path_of(to) == CHILDREN and message.owner == origin


@grant
async def _begin(services: Services, origin: str, to: Address, message: BeginAttempt) -> bool:
    """The id of a session that is not this run's cannot be taken over, on any host."""
    known = services.directory.get(message.session)
    is_free = known is None or known.run == message.link
    return path_of(to) == CHILDREN and message.owner == message.link.owner == origin and is_free


@grant
async def _follow(services: Services, origin: str, to: Address, message: FollowAttempt) -> bool:
    """The session itself answers only to the owner that made it."""
    return path_of(to) == CHILDREN and message.owner == origin


@grant
async def _end(services: Services, origin: str, to: Address, message: EndAttempt) -> bool:
    return path_of(to) == CHILDREN and message.owner == origin


async def place_attempt(services: Services, message: PlaceAttempt) -> str:
    spec = message.spec
    wanted = NewSession(harness=spec.harness, cwd=spec.cwd or "", host=spec.host, labels=spec.labels)
    async with services.placement.place(message.session, wanted, for_run=True) as (host, _):
        services.placement.expect(host)
        return host
