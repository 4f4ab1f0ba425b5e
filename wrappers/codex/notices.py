"""The notifications that are shown as notices. Each function returns None when there is nothing to say."""

from collections.abc import Callable

from wrappers.timeline.items import Notice
from wrappers.wrapper import Json


def _warning(text: str, hint: str | None = None) -> Notice:
    return Notice("agent_warning", text, hint or "", "warning")


def _config_warning(params: Json) -> Notice | None:
    if "will use the bundled bubblewrap" in params["summary"]:  # said at every start, and the sandbox works
        return None
    return _warning(params["summary"], params.get("details"))


def _hook(params: Json) -> Notice | None:
    run = params["run"]
    if run["status"] == "completed":
        return None
    said = "\n".join(entry["text"] for entry in run["entries"])
    return _warning(f"The {run['eventName']} hook in {run['sourcePath']} ended as {run['status']}.", said)


NOTICES: dict[str, Callable[[Json], Notice | None]] = {
    "warning": lambda params: _warning(params["message"]),
    "guardianWarning": lambda params: _warning(params["message"]),
    "modelProvider/authRecoveryStarted": lambda params: _warning(params["message"]),
    "configWarning": _config_warning,
    "hook/completed": _hook,
}
