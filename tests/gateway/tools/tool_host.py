"""A host with two more tools, which show what a tool learns of its call."""

import asyncio
import sys
from pathlib import Path

from msgspec import Struct

from tests.support.host import Host


def with_probes(host: Host):
    host.command[:1] = [sys.executable, __file__]
    host.environment["PYTHONPATH"] = str(Path(__file__).parents[3])
    return host


def main():
    from frontend.cli.main import main
    from gateway.tools.approval import approve
    from gateway.tools.registry import Call, tool

    class Probe(Struct):
        file: str
        seconds: float = 600

    @tool("linger", "wait, and write to a file how that goes")
    async def linger(call: Call, arguments: Probe):
        file = Path(call.session.cwd, arguments.file)
        file.write_text("waiting")
        try:
            await asyncio.sleep(arguments.seconds)
        except asyncio.CancelledError:
            file.write_text("cancelled" if call.cancelled else "cut")
            raise
        return f"lingered as {call.id}"

    @tool("touch", "make a file, if that is allowed")
    async def touch(call: Call, arguments: Probe):
        await approve(call, "touch", "Make a file", arguments.file)
        Path(call.session.cwd, arguments.file).touch()
        return "touched"

    main()


if __name__ == "__main__":
    main()
