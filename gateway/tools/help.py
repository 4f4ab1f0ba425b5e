"""The catalogue that every session is given, and the tool that expands it."""

from typing import Any

import msgspec
from msgspec import Struct

from gateway.tools.registry import TOOLS, Call, Tool, find_tool, tool


class Topic(Struct, forbid_unknown_fields=True):
    tool: str | None = None


def catalogue() -> str:
    return "\n".join(f"{name}: {TOOLS[name].summary}" for name in sorted(TOOLS))


def usage(of: Tool) -> str:
    schema: dict[str, Any] = msgspec.json.schema(of.arguments)
    return f"{of.manual}\n\nArguments, as JSON Schema: {msgspec.json.encode(schema).decode()}"


@tool("help", "{tool} gives a tool's arguments; read it before first use")
async def show_help(call: Call, arguments: Topic) -> str:
    """Explain one tool, or list them all."""
    return usage(find_tool(arguments.tool)) if arguments.tool else catalogue()
