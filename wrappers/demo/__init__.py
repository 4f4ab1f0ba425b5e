"""A scripted ACP agent that needs no account, calls no model and changes nothing."""

import sys
from pathlib import Path

from wrappers.channel import unchanged
from wrappers.harness import Harness, Launch
from wrappers.permissions import Ranking
from wrappers.timeline.facts import Capabilities

DEMO = Harness(
    id="demo",
    name="Demo (scripted)",
    program=sys.executable,
    launch=lambda start, environment: Launch(("-I", str(Path(__file__).with_name("agent.py")))),
    wrapper="wrappers.demo.wrapper:DemoWrapper",
    teach=unchanged,
    store="wrappers.demo.store:DemoStore",
    ranking=Ranking({"read": {}, "ask": {}}),
    capabilities=Capabilities(
        reasoning=True,
        approvals=True,
        questions=True,
        plans=True,
        resume=True,
        fork=True,
        fork_at=True,
        rewind=True,
        tools=True,
    ),
)
