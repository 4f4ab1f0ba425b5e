"""OpenCode, over ACP and its own HTTP side."""

from collections.abc import Mapping

from wrappers.harness import Harness, Launch, Start
from wrappers.opencode.channel import teach
from wrappers.opencode.terminal import TERMINAL
from wrappers.permissions import Ranking
from wrappers.timeline.facts import Capabilities


def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    from wrappers.opencode.launch import launch

    return launch(start, environment)


OPENCODE = Harness(
    id="opencode",
    name="OpenCode",
    program="opencode",
    launch=_launch,
    wrapper="wrappers.opencode.wrapper:OpenCodeWrapper",
    teach=teach,
    terminal=TERMINAL,
    store="wrappers.opencode.store:OpenCodeStore",
    service="wrappers.opencode.service:OpenCodeService",
    addons="wrappers.opencode.addons:find",
    accounts="wrappers.opencode.accounts:OpenCodeIsolation",
    ranking=Ranking({"read": {"mode": "plan"}, "ask": {"mode": "build"}, "full": {"mode": "build"}}),
    capabilities=Capabilities(
        reasoning=True,
        approvals=True,
        deny_reason=True,
        questions=True,
        plans=True,
        images=True,
        usage=True,
        steer=True,
        subagents=True,
        resume=True,
        compact=True,
        fork=True,
        fork_at=True,
        rewind=True,
        plan_approval=True,
        rename=True,
        rules=True,
        tools=True,
        store=True,
    ),
    install_hint="Install it with `npm install -g opencode-ai`.",
    login_hint="Run `opencode auth login` on this host, then send again.",
    status_arguments=("auth", "list"),
    tested_version="1.19.5",
)
