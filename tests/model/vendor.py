"""What the vendors' encoders share.

An encoder is a module with ``ROUTE``, the end of the path that it serves; ``USAGE``, what it reports for an
answer; ``BILLED``, the same as a line of the bill; ``TOKENS``, their total; and these functions:

    read(body)                   the Exchange that a request holds
    stream(body, events, usage)  the server-sent events of the response, as dicts or ready-made text
    refusal(status, type)        the body and the headers of a failure
    limit_headers(limit)         the headers that tell a key's limits
    spent(limit)                 the body that refuses a spent key
"""

import itertools
import json
import uuid

from tests.model.script import TOOL_VERBS


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def text_of(content):
    """Flatten content, which is a string or a list of parts."""
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content if "text" in part)


def blocks(events):
    """Group events by kind, lazily, so that a block is open while a gate holds it."""
    for kind, group in itertools.groupby(events, lambda event: event.kind):
        yield kind, (event.value for event in group)


def tool_call(tools, verb, argument):
    """Return a call's name and input. ``tools`` has a function for each tool verb that the agent supports,
    and its name for Outrider's tool.
    """
    assert verb in TOOL_VERBS
    first, _, rest = argument.partition(" ")
    if verb == "tool":
        return first, json.loads(rest or "{}")
    if verb == "outrider":
        return tools[verb], {"tool": first, "arguments": json.loads(rest or "{}")}
    return tools[verb](first, rest) if verb == "write" else tools[verb](argument)
