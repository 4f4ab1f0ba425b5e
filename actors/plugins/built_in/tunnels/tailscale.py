"""Runs ``tailscale serve`` in the foreground, so that nothing of it stays in Tailscale's configuration."""

import asyncio
import json
from subprocess import DEVNULL, PIPE

from .connection import Obstacle
from .keeping import Tunnel, serve

STATES = {
    "NeedsLogin": "Tailscale is not logged in. Run `tailscale up`.",
    "NeedsMachineAuth": "An administrator of your tailnet has yet to approve this machine.",
    "Stopped": "Tailscale is switched off. Run `tailscale up`.",
}
NO_HTTPS = "HTTPS is not enabled for your tailnet. Turn on MagicDNS and HTTPS Certificates in Tailscale's DNS settings."
HEADINGS = {
    "Available within your tailnet:": "Open to your tailnet.",
    "Available on the internet:": "Open to the whole internet, through Funnel.",
}


async def open_tunnel(tunnel: Tunnel) -> None:
    program = tunnel.locate_program("tailscale.com/download")
    await _check_ready(program)
    verb = "funnel" if tunnel.settings["funnel"] else "serve"
    target = tunnel.local["url"].replace("https:", "https+insecure:")  # its certificate is not for this address
    reach, is_open = None, False
    async with tunnel.running(program, verb, f"--https={tunnel.settings['port']}", target) as lines:
        async for line in lines:
            if line in HEADINGS:
                reach = HEADINGS[line]
            elif not reach:  # it may print a link at which to allow Funnel, and wait for that
                await tunnel.closed(f"Tailscale says: {tunnel.last_words}")
            elif not is_open and line.startswith("https://"):
                await tunnel.opened(line, reach)
                is_open = True
    raise Obstacle(f"tailscale {verb} has ended. {'' if is_open else tunnel.last_words}".strip())


async def _check_ready(program: str) -> None:
    """Without certificates ``serve`` may go ahead, and print an address that no browser can open."""
    command = (program, "status", "--json", "--peers=false")
    process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE)
    output, complaint = await process.communicate()
    if process.returncode:
        raise Obstacle(f"Tailscale does not answer: {complaint.decode(errors='replace').strip()}")
    status = json.loads(output)
    if (state := status.get("BackendState")) != "Running":
        raise Obstacle(STATES.get(state, f"Tailscale is not connected yet. Its state is {state}."))
    if not status.get("CertDomains"):
        raise Obstacle(NO_HTTPS)


if __name__ == "__main__":
    asyncio.run(serve(open_tunnel))
