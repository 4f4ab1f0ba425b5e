"""The settings that Claude Code offers."""

from wrappers.timeline.settings import Offer, SettingOption, offer
from wrappers.wrapper import Json

# Claude Code lists no modes. These are the ones that it was seen to take.
MODES = (
    SettingOption("default", "Ask first", "Asks before commands and edits."),
    SettingOption("plan", "Plan", "Explores, and proposes a plan for you to approve."),
    SettingOption("dontAsk", "Never ask", "Denies whatever your rules do not allow.", skips_approval=True),
    SettingOption("auto", "Auto", "Judges for itself which commands and edits are safe.", skips_approval=True),
    SettingOption("acceptEdits", "Accept edits", "Changes files in this folder unasked.", skips_approval=True),
)


def offers(models: list[Json], current: str | None) -> list[Offer]:
    catalogue = tuple(
        SettingOption(model["value"], model.get("displayName") or model["value"], model.get("description") or "")
        for model in models
    )
    entry = next((model for model in models if model.get("resolvedModel") == current), {})
    efforts = tuple(SettingOption(level, level) for level in entry.get("supportedEffortLevels") or ())
    return [offer("model", catalogue), offer("effort", efforts), offer("mode", MODES, "now")]


def control_for(setting: str, value: str) -> tuple[str, Json]:
    """Return the subtype and fields of the control request. None of them is saved to a settings file."""
    if setting == "effort":
        return "apply_flag_settings", {"settings": {"effortLevel": value}}
    return {"model": "set_model", "mode": "set_permission_mode"}[setting], {setting: value}
