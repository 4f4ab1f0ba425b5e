"""Every target by its name. Its module is imported late, since atheris is slow to instrument each."""

from pkgutil import resolve_name

AGENTS = ("claude", "codex", "opencode", "gemini", "demo")
TARGETS = {
    **{name: ("wrapper_targets:agent_target", name) for name in AGENTS},
    **{f"{name}-store": ("store_targets:store_target", name) for name in AGENTS},
    "plugin-replies": ("wrapper_targets:plugin_target",),
    **{name: (f"wire_targets:{name}_target",) for name in ("envelope", "frame", "code", "rpc")},
    **{
        name: (f"file_targets:{name}_target",) for name in ("config", "workflow", "prices", "manifest", "zip", "backup")
    },
    **{name: (f"text_targets:{name}_target",) for name in ("diff", "draft", "terminal", "search", "cron", "jsonc")},
}


def make_target(name, seeds):
    """``seeds`` is the folder of the agents' recordings, in which a target may keep files too."""
    function, *arguments = TARGETS[name]
    return resolve_name(f"tests.fuzz.{function}")(*arguments, seeds)
