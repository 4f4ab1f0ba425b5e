"""The settings that Codex offers."""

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


def catalogue(listed: Json) -> tuple[tuple[SettingOption, ...], dict[str, tuple[SettingOption, ...]]]:
    """Return the models of a ``model/list`` result, and the efforts of each."""
    models = tuple(
        SettingOption(model["model"], model["displayName"], model["description"]) for model in listed["data"]
    )
    efforts = {
        model["model"]: tuple(
            SettingOption(effort["reasoningEffort"], effort["reasoningEffort"], effort["description"])
            for effort in model["supportedReasoningEfforts"]
        )
        for model in listed["data"]
    }
    return models, efforts


def offers(models: tuple[SettingOption, ...], efforts: tuple[SettingOption, ...], plan: str | None) -> list[Offer]:
    return [
        offer("model", models),
        offer("effort", efforts),
        offer("mode", POLICIES),
        Offer("plan", "Plan mode", COLLABORATION, effective=plan),
    ]


def update_for(setting: str, value: str, facts: Facts) -> Json:
    if setting == "plan":  # which replaces the model and effort, so they are repeated
        kept = {"model": facts.model, "reasoning_effort": facts.effort, "developer_instructions": None}
        return {"collaborationMode": {"mode": value, "settings": kept}}
    return {"approvalPolicy" if setting == "mode" else setting: value}
