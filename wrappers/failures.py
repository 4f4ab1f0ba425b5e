"""Failures in plain words, the same for every harness."""

from typing import Literal

from wrappers.harness import Harness
from wrappers.timeline.items import Failure, Notice

Cause = Literal[
    "not_installed",
    "not_logged_in",
    "unauthorized",
    "rate_limited",
    "quota_spent",
    "credit_spent",
    "overloaded",
    "crashed",
    "error",
]
MAX_DETAIL = 4_000

_WORDS: dict[Cause, tuple[str, str]] = {
    "not_installed": ("{name} is not installed: `{program}` is not on this host's PATH.", "{install}"),
    "not_logged_in": ("{name} is not logged in.", "{login}"),
    "unauthorized": ("The model provider refused {name}'s credentials (401).", "{login}"),
    "rate_limited": ("The model provider is limiting {name}'s requests (429).", "Wait a little, then send again."),
    "quota_spent": ("{name} has reached its usage limit.", "It can go on once the limit resets."),
    "credit_spent": (
        "{name}'s account has no credit left.",
        "Add credit or raise its spending limit, then send again.",
    ),
    "overloaded": ("The model provider failed or is overloaded.", "Send again in a moment."),
    "crashed": ("{name} ended unexpectedly.", "Send a prompt to start it again."),
    "error": ("{name} reported an error.", "Send again once the cause is fixed."),
}


def explain(harness: Harness, cause: Cause, detail: str = "") -> Failure:
    """``detail`` is the agent's own message."""
    text, hint = (
        words.format(
            name=harness.name,
            program=harness.program,
            install=harness.install_hint or "Install it, or correct its command in config.toml.",
            login=harness.login_hint or f"Log in with `{harness.program}` on this host, then send again.",
        )
        for words in _WORDS[cause]
    )
    return Failure(cause, f"{text}\n{detail.strip()[:MAX_DETAIL]}".strip(), hint)


def cause_of_status(status: int | None) -> Cause:
    """Name the cause behind a model provider's HTTP status."""
    if status == 401:
        return "unauthorized"
    if status == 402:
        return "credit_spent"
    if status == 429:
        return "rate_limited"
    return "overloaded" if status and 500 <= status < 600 else "error"


def retrying(harness: Harness, detail: str) -> Notice:
    text = f"{harness.name} is retrying: {detail.strip()[:MAX_DETAIL]}"
    return Notice("retrying", text, "Wait, or stop the turn.", "warning")
