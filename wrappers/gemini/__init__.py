"""Gemini CLI, over ACP."""

from collections.abc import Mapping

from wrappers.channel import unchanged
from wrappers.gemini.terminal import TERMINAL
from wrappers.harness import Harness, Launch, Start
from wrappers.permissions import Ranking
from wrappers.timeline.facts import Capabilities


def _launch(start: Start, environment: Mapping[str, str]) -> Launch:
    # Left alone, Gemini starts a second copy of itself with a larger heap, and the first idles in 144 MB.
    return Launch(("--acp",), {"GEMINI_CLI_NO_RELAUNCH": "1"})


GEMINI = Harness(
    id="gemini",
    name="Gemini CLI",
    program="gemini",
    launch=_launch,
    wrapper="wrappers.gemini.wrapper:GeminiWrapper",
    teach=unchanged,
    terminal=TERMINAL,
    store="wrappers.gemini.store:GeminiStore",
    addons="wrappers.gemini.addons:find",
    accounts="wrappers.gemini.accounts:GeminiIsolation",
    ranking=Ranking(
        {"read": {"mode": "plan"}, "ask": {"mode": "default"}, "edit": {"mode": "autoEdit"}, "full": {"mode": "yolo"}},
        {"autoEdit": "edit", "yolo": "full"},
    ),
    capabilities=Capabilities(
        reasoning=True,
        approvals=True,
        images=True,
        usage=True,
        resume=True,
        plan_approval=True,
        fallback_notice=True,
        tools=True,
        store=True,
    ),
    install_hint="Install it with `npm install -g @google/gemini-cli`.",
    login_hint="Run `gemini` on this host and sign in, or set GEMINI_API_KEY, then send again.",
    tested_version="0.72.0",
)
