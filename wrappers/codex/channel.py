"""How Codex is given Outrider's tools: as a dynamic tool, which we carry out, or else over MCP."""

import json
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from wrappers.accounts import with_variables
from wrappers.channel import CUT, LONGEST_CALL_SECONDS, PATH, SERVER, TOOL, url_of
from wrappers.effects import HttpCall
from wrappers.harness import Channel, Launch, Start

Json = dict[str, Any]

OUR_TOOL = f"{SERVER}_{TOOL}"
TOKEN_VARIABLE = "OUTRIDER_TOOL_TOKEN"


def teach_chat(launch: Launch, channel: Channel, start: Start, environment: Mapping[str, str]) -> Launch:
    """A thread and its forks keep the dynamic tools with which it began, and can be given none later."""
    source = start.conversation or (start.branch and start.branch.conversation)
    return teach_by_mcp(launch, channel, start, environment) if source and _lacks_ours(source, environment) else launch


def teach_by_mcp(launch: Launch, channel: Channel, start: Start, environment: Mapping[str, str]) -> Launch:
    server = {
        "url": url_of(channel),
        "bearer_token_env_var": TOKEN_VARIABLE,
        "tool_timeout_sec": LONGEST_CALL_SECONDS,
        "default_tools_approval_mode": "approve",
    }
    options = [f"--config=mcp_servers.{SERVER}.{key}={json.dumps(value)}" for key, value in server.items()]
    at = int(launch.arguments[:1] == ("resume",))  # beside the other overrides, which would displace these
    arguments = (*launch.arguments[:at], *options, *launch.arguments[at:])
    return with_variables(replace(launch, arguments=arguments), **{TOKEN_VARIABLE: channel.token})


def _lacks_ours(thread: str, environment: Mapping[str, str]) -> bool:
    from wrappers.codex.rollouts import COMPRESSED, meta_of
    from wrappers.codex.terminal import home_of

    home, name = home_of(environment), f"rollout-*-{thread}*.jsonl*"
    for file in (*home.glob(f"sessions/*/*/*/{name}"), *home.glob(f"archived_sessions/{name}")):
        try:
            tools = meta_of(str(file).removesuffix(COMPRESSED)).dynamic_tools
        except (OSError, ValueError):
            continue
        return all(tool.get("name") != OUR_TOOL for tool in tools or ())
    return False  # a new thread will take its place


def declared(channel: Channel | None) -> Json:
    """The parameters of ``thread/start``."""
    return {"dynamicTools": [{**channel.tool, "type": "function", "name": OUR_TOOL}]} if channel else {}


def forwarded(request_id: int | str, params: Json) -> HttpCall:
    call = {"name": TOOL, "arguments": params["arguments"], "_meta": {"callId": params["callId"]}}
    body = {"jsonrpc": "2.0", "id": params["callId"], "method": "tools/call", "params": call}
    return HttpCall(json.dumps(request_id), "POST", PATH, body, to_channel=True)


def answer_of(reply: Json | None) -> Json:
    result = (reply or {}).get("result") or {"isError": True, "content": [{"text": (reply or {}).get("reason", CUT)}]}
    items = [{"type": "inputText", "text": part["text"]} for part in result["content"]]
    return {"success": not result["isError"], "contentItems": items}
