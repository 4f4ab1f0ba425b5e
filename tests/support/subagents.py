"""How each agent's model starts a sub-agent."""

import json

TOOLS = {
    "claude": ("Agent", "prompt", {"description": "Look round"}),
    "codex": ("multi_agent_v1.spawn_agent", "message", {}),
    "gpt-6.3-astra": ("collaboration.spawn_agent", "message", {"task_name": "scout"}),
    "opencode": ("task", "prompt", {"description": "Look round", "subagent_type": "general"}),
}


def sub_agent_script(kind, script, **options):
    """``kind`` is a harness, or a model that has a tool of its own."""
    tool, field, arguments = TOOLS[kind]
    quoted = json.dumps({**arguments, field: script, **options}).replace("[", "\\u005b").replace("]", "\\u005d")
    return f"[[tool {tool} {quoted}]]"
