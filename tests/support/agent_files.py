"""Where each real agent keeps its titles, its rules and its plans, under a scratch home."""

import json
import re
import shlex
from contextlib import contextmanager

TITLE_STORES = (".claude/projects/*/*.jsonl", ".codex/session_index.jsonl", ".local/share/opencode/*.db*")


def is_stored(home, title):
    return any(title.encode() in file.read_bytes() for store in TITLE_STORES for file in home.glob(store))


@contextmanager
def denying(home, command):
    files = {
        ".claude/settings.json": json.dumps({"permissions": {"deny": [f"Bash({command})"]}}),
        ".codex/rules/own.rules": f'prefix_rule(pattern={json.dumps(shlex.split(command))}, decision="forbidden")',
        ".config/opencode/opencode.jsonc": json.dumps({"permission": {"bash": {command: "deny"}}}),
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    try:
        yield
    finally:
        for name in files:
            (home / name).unlink()


def plan_script(harness, home, model, plan):
    """Claude Code and Gemini CLI tell the model where to write a plan, and present it from there."""
    if harness not in ("claude", "gemini"):
        return f"[[say <proposed_plan>\n{plan}\n</proposed_plan>]]"
    place = re.findall(rf"{re.escape(str(home))}[\w./-]*/plans/(?:[\w-]+\.md)?", json.dumps(model.requests[-1]))[0]
    if harness == "claude":
        return f"[[write {place} {plan}]][[tool ExitPlanMode {{}}]]"
    file = f"{place.rpartition('/')[0]}/plan.md"
    return f'[[write {file} {plan}]][[tool exit_plan_mode {{"plan_filename": "plan.md"}}]]'
