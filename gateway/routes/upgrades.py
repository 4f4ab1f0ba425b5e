"""Routes that pass this host's installation on to others."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from actors.fleet.messages import FLEET, FindHost
from actors.installer.messages import INSTALLER, Build, InstallWheel, NameBuild, Wheel
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.version import VERSION

INSTALL_SECONDS = 780
RETURN_SECONDS = 60
POLL_SECONDS = 0.1


class Upgrade(Struct, frozen=True):
    """``changed`` is false if the host already ran the hub's code."""

    host: str
    previous: str
    version: str
    changed: bool


@route("GET", "/wheel")
async def get_wheel() -> Wheel:
    """Pack the code of the host that answers as a wheel, with the built page."""
    from actors.installer.wheel import pack_installation

    return await asyncio.to_thread(pack_installation, VERSION)


@route("POST", "/hosts/{host}/upgrade")
async def upgrade_host(services: Services, host: str) -> Upgrade:
    """Bring a host to the hub's version, and answer once it is back. Its agents go on meanwhile."""
    if (await services.ask_host(None, FLEET, FindHost(host))).local:
        raise Refusal("unsupported", f"{host} is the host that answers. Install its new version, and restart it.")
    previous, wheel = await services.ask_host(host, INSTALLER, NameBuild()), await get_wheel()
    if changed := previous != wheel.build:
        try:
            await services.ask(f"{host}/{INSTALLER}", InstallWheel(wheel), INSTALL_SECONDS)
        except Refusal as refusal:
            if refusal.code != "outcome_unknown":
                raise
        await _until_back(services, host, wheel.build)
    return Upgrade(host, previous.version, VERSION, changed)


async def _until_back(services: Services, host: str, build: Build) -> None:
    try:
        async with asyncio.timeout(RETURN_SECONDS):
            while True:
                with suppress(Refusal):  # it is away while it restarts
                    if await services.ask_host(host, INSTALLER, NameBuild()) == build:
                        return
                await asyncio.sleep(POLL_SECONDS)
    except TimeoutError:
        late = f"It has not come back with the new version in {RETURN_SECONDS} s. See its log."
        raise Refusal("timeout", late) from None
