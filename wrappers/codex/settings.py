"""The settings that Codex offers."""

from wrappers.codex.state import CodexState
from wrappers.timeline.facts import Facts
from wrappers.timeline.settings import Offer, SettingOption, offer
from wrappers.timeline.untrusted import checked
from wrappers.wrapper import Json

POLICIES = (
    SettingOption("untrusted", "Ask first", "Asks before commands and edits."),
    SettingOption("on-request", "On request", "Acts unasked in its sandbox, and asks to leave it.", True),
    SettingOption("never", "Never ask", "Acts unasked in its sandbox. Whatever that forbids fails.", True),
)
COLLABORATION = (
    SettingOption("default", "Off"),
    SettingOption("plan", "On", "Explores, asks questions and proposes a plan."),
)
STANDARD = SettingOption("default", "Standard")


def learn_catalogue(state: CodexState, models: list[Json]) -> None:
    state.models = _options(models, "model", "displayName")
    for model in models:
        state.efforts[model["model"]] = _options(
            model["supportedReasoningEfforts"], "reasoningEffort", "reasoningEffort"
        )
        state.tiers[model["model"]] = _options(model.get("serviceTiers") or [], "id", "name")


def _options(listed: list[Json], value: str, label: str) -> tuple[SettingOption, ...]:
    options = [SettingOption(each[value], each[label], each["description"]) for each in listed]
    return checked(options, tuple[SettingOption, ...])


def offers(state: CodexState, model: str) -> list[Offer]:
    return [
        offer("model", state.models),
        offer("effort", state.efforts.get(model, ())),
        offer("mode", POLICIES),
        Offer("plan", "Plan mode", COLLABORATION, effective=state.collaboration or "default"),
        Offer("tier", "Service tier", (STANDARD, *state.tiers.get(model, ())), effective=state.tier),
    ]


def update_for(setting: str, value: str | None, facts: Facts) -> Json:
    if setting == "plan":  # which replaces the model and effort, so they are repeated
        kept = {"model": facts.model, "reasoning_effort": facts.effort, "developer_instructions": None}
        return {"collaborationMode": {"mode": value, "settings": kept}}
    return {{"mode": "approvalPolicy", "tier": "serviceTier"}.get(setting, setting): value}
