"""Codex, through its app-server."""

from wrappers.codex.channel import teach_chat
from wrappers.codex.terminal import TERMINAL
from wrappers.harness import Harness, Launch
from wrappers.permissions import Ranking
from wrappers.timeline.facts import Capabilities
from wrappers.timeline.settings import LaunchOption, SettingOption

VERBOSITIES = (SettingOption("low", "Terse"), SettingOption("medium", "Moderate"), SettingOption("high", "Detailed"))

CODEX = Harness(
    id="codex",
    name="Codex",
    program="codex",
    launch=lambda start, environment: Launch(("app-server",)),
    wrapper="wrappers.codex.wrapper:CodexWrapper",
    teach=teach_chat,
    terminal=TERMINAL,
    store="wrappers.codex.store:CodexStore",
    addons="wrappers.codex.addons:find",
    accounts="wrappers.codex.accounts:CodexIsolation",
    ranking=Ranking(  # what its looser modes allow depends on a sandbox that its configuration chooses
        {"read": {"mode": "untrusted", "plan": "plan"}, "ask": {"mode": "untrusted"}, "full": {"mode": "on-request"}}
    ),
    capabilities=Capabilities(
        reasoning=True,
        approvals=True,
        deny_reason=True,
        questions=True,
        plans=True,
        images=True,
        usage=True,
        steer=True,
        tasks=True,
        review=True,
        subagents=True,
        resume=True,
        compact=True,
        memory=True,
        fork=True,
        fork_at=True,
        rewind=True,
        plan_approval=True,
        fallback_notice=True,
        rename=True,
        rules=True,
        tools=True,
        store=True,
    ),
    launch_options=(LaunchOption("style", "Response style", VERBOSITIES, "--config=model_verbosity={}"),),
    install_hint="Install it with `npm install -g @openai/codex`.",
    login_hint="Run `codex login` on this host, then send again.",
    status_arguments=("login", "status"),
    tested_version="0.177.4",
)
