"""The census of Claude Code's records that change no state: each is a notice, or is passed over on purpose."""

from collections.abc import Callable

from wrappers.timeline.items import Notice
from wrappers.wrapper import Json

QUIET_TYPES = frozenset(
    {"active_goal", "auth_status", "keep_alive", "prompt_suggestion", "tool_progress", "tool_use_summary"}
)
QUIET_SYSTEM = frozenset(
    {
        "control_request_progress",
        "elicitation_complete",
        "files_persisted",
        "hook_progress",
        "hook_response",
        "hook_started",
        "mirror_error",
        "plugin_install",
        "session_title_changed",
        "task_progress",
        "thinking_tokens",
        "worker_shutting_down",
    }
)


def _fallback(record: Json) -> Notice:
    text = "Claude Code switched from {original_model} to {fallback_model}.".format_map(record)
    return Notice("model_fallback", text, level="warning")


def _recall(record: Json) -> Notice:
    paths = ", ".join(f"`{memory['path']}`" for memory in record["memories"])
    return Notice("memory_recalled", f"Claude Code recalled from its memory: {paths}")


SYSTEM_NOTICES: dict[str, Callable[[Json], Notice]] = {
    "informational": lambda record: Notice(
        "agent", record["content"], level="warning" if record.get("level") == "warning" else "info"
    ),
    "local_command_output": lambda record: Notice("command_output", record["content"]),
    "memory_recall": _recall,
    "model_fallback": _fallback,
    "model_refusal_fallback": _fallback,
    "model_refusal_no_fallback": lambda record: Notice("model_refusal", record["content"], level="warning"),
    "notification": lambda record: Notice("agent", record["text"]),
    "permission_denied": lambda record: Notice("denied", record["message"], level="warning"),
    "session_writes_lost": lambda record: Notice(
        "disk_full", "Claude Code could not save its transcript.", "Free some disk space on this host.", "warning"
    ),
}
