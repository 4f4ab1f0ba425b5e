"""The catalogue that every session is given, and the tool that expands it."""

import msgspec
from msgspec import Struct

from gateway.tools.contributed import contributed_tools, find_any_tool
from gateway.tools.registry import TOOLS, Call, Tool, tool


class Topic(Struct, forbid_unknown_fields=True):
    tool: str | None = None


def catalogue(*contributed: Tool) -> str:
    own = [TOOLS[name] for name in sorted(TOOLS)]
    return "\n".join(f"{each.name}: {each.summary}" for each in (*own, *contributed))


def usage(of: Tool) -> str:
    return f"{of.manual}\n\nArguments, as JSON Schema: {msgspec.json.encode(of.schema).decode()}"


@tool("help", "{tool} gives a tool's arguments; read it before first use. {} lists more tools, from the user's plugins")
async def show_help(call: Call, arguments: Topic) -> str:
    """Explain one tool, or list them all."""
    if arguments.tool:
        return usage(await find_any_tool(call.services, arguments.tool))
    return catalogue(*await contributed_tools(call.services))
