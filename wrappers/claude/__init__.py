"""Claude Code, over its stream-json protocol."""

from collections.abc import Mapping

from wrappers.claude.anchors import branch_arguments
from wrappers.claude.channel import teach
from wrappers.claude.options import LAUNCH_OPTIONS
from wrappers.claude.terminal import TERMINAL
from wrappers.harness import Harness, Launch, Start
from wrappers.permissions import Ranking
from wrappers.timeline.facts import Capabilities

STREAM_JSON = (
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--permission-prompt-tool=stdio",
)


def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    chosen = {"model": start.model, "resume": start.conversation}
    arguments = (*STREAM_JSON, *(f"--{name}={value}" for name, value in chosen.items() if value))
    if start.branch:
        arguments += branch_arguments(start.branch, environment)
    return Launch(arguments, {"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1"})


CLAUDE = Harness(
    id="claude",
    name="Claude Code",
    program="claude",
    launch=_launch,
    wrapper="wrappers.claude.wrapper:ClaudeWrapper",
    teach=teach,
    terminal=TERMINAL,
    store="wrappers.claude.store:ClaudeStore",
    addons="wrappers.claude.addons:find",
    accounts="wrappers.claude.accounts:ClaudeIsolation",
    ranking=Ranking(
        {"read": {"mode": "plan"}, "ask": {"mode": "default"}, "edit": {"mode": "acceptEdits"}},
        {"acceptEdits": "edit", "auto": "edit", "bypassPermissions": "full"},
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
        backgrounding=True,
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
    launch_options=LAUNCH_OPTIONS,
    install_hint="Install it with `npm install -g @anthropic-ai/claude-code`.",
    login_hint="Run `claude` on this host and log in with /login, or check ANTHROPIC_API_KEY. Then send again.",
    tested_version="2.1.358",
    notice=(
        "Claude Code reports chat sessions like this one as programmatic use, "
        "which Anthropic may bill differently from interactive use."
    ),
)
