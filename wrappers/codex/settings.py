"""The settings that Codex offers."""

from wrappers.codex.state import CodexState
from wrappers.timeline.facts import Facts
from wrappers.timeline.settings import Offer, SettingOption, offer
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
    state.models = tuple(SettingOption(model["model"], model["displayName"], model["description"]) for model in models)
    for model in models:
        state.efforts[model["model"]] = tuple(
            SettingOption(effort["reasoningEffort"], effort["reasoningEffort"], effort["description"])
            for effort in model["supportedReasoningEfforts"]
        )
        state.tiers[model["model"]] = tuple(
            SettingOption(tier["id"], tier["name"], tier["description"]) for tier in model.get("serviceTiers") or ()
        )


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
