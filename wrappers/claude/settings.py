"""The settings that Claude Code offers."""

from wrappers.claude.state import ClaudeState
from wrappers.rules import Rule, rule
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
TIERS = (SettingOption("standard", "Standard"), SettingOption("fast", "Fast", "With some models, at a higher price."))
FLAGS = {"effort": "effortLevel", "style": "outputStyle", "tier": "fastMode"}
LAYERS = {"cliArg": "command line", "flagSettings": "command line", "policySettings": "managed"}


def offers(state: ClaudeState, current: str | None) -> list[Offer]:
    catalogue = tuple(
        SettingOption(model["value"], model.get("displayName") or model["value"], model.get("description") or "")
        for model in state.models
    )
    entry = next((model for model in state.models if model.get("resolvedModel") == current), {})
    efforts = tuple(SettingOption(level, level) for level in entry.get("supportedEffortLevels") or ())
    styles = tuple(SettingOption(style, style) for style in state.styles)
    return [
        offer("model", catalogue),
        offer("effort", efforts),
        offer("mode", MODES, "now"),
        Offer("style", "Response style", styles, effective=state.style),
        Offer("tier", "Service tier", TIERS, effective=state.tier),
    ]


def learn_style_and_tier(state: ClaudeState, report: Json) -> None:
    """Both the answer to ``initialize`` and a turn's ``init`` report them."""
    state.styles = tuple(map(str, report.get("available_output_styles", state.styles)))
    state.style = str(report["output_style"]) if "output_style" in report else None
    state.tier = {None: None, "on": "fast"}.get(report.get("fast_mode_state"), "standard")


def objection(state: ClaudeState, setting: str, value: str) -> str | None:
    """Claude reports success for any style or tier, and ignores one that it does not have."""
    known = {"style": state.styles, "tier": tuple(tier.value for tier in TIERS)}.get(setting)
    return None if known is None or value in known else f"It has: {', '.join(known)}."


def control_for(setting: str, value: str | None) -> tuple[str, Json]:
    """Return the subtype and fields of the control request. None of them is saved to a settings file."""
    if setting in FLAGS:
        flag = value == "fast" if setting == "tier" and value else value
        return "apply_flag_settings", {"settings": {FLAGS[setting]: flag}}
    return {"model": "set_model", "mode": "set_permission_mode"}[setting], {setting: value}


def rules_of(listed: Json) -> list[Rule]:
    """These are the rules in force: with this session's grants, and without what an untrusted project allows."""

    def layer(entry: Json) -> str:
        return LAYERS.get(entry["source"]) or str(entry["source"]).removesuffix("Settings")

    return [
        *(rule(layer(each), each["behavior"], each["rule"]) for each in listed["rules"] if not each.get("notInEffect")),
        *(rule(layer(each), "setting", f"folder {each['path']}") for each in listed["workspaceDirectories"]),
    ]
