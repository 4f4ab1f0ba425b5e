"""The settings that an ACP agent offers: as ``configOptions``, or as the older ``models`` and ``modes``."""

from wrappers.acp.content import FACT_OF_OPTION
from wrappers.timeline.settings import NAMES, Applies, Offer, SettingOption, offer
from wrappers.wrapper import Json

# ACP does not say what a mode permits, so these are known by their ids.
SKIP_APPROVAL = frozenset({"yolo", "autoEdit", "auto", "acceptEdits", "bypassPermissions", "full-access"})


def selects(reply: Json) -> dict[str, Json]:
    """Return the config options that are a choice from a list, by our id for each."""
    return {
        FACT_OF_OPTION.get(option.get("category")) or option["id"]: option
        for option in reply.get("configOptions") or ()
        if option.get("type") == "select"
    }


def offers_of(reply: Json, mode_applies: Applies) -> dict[str, Offer]:
    found = {}
    if models := reply.get("models"):
        found["model"] = offer("model", _options("model", models.get("availableModels") or [], "modelId"))
    if modes := reply.get("modes"):
        found["mode"] = offer("mode", _options("mode", modes.get("availableModes") or [], "id"), mode_applies)
    for id, select in selects(reply).items():
        entries = [entry for group in select.get("options") or () for entry in group.get("options", [group])]
        name = NAMES.get(id) or select.get("name") or id
        found[id] = Offer(id, name, _options(id, entries, "value"), effective=select["currentValue"])
    return found


def _options(setting: str, entries: list[Json], key: str) -> tuple[SettingOption, ...]:
    return tuple(
        SettingOption(
            entry[key],
            entry.get("name") or entry[key],
            entry.get("description") or "",
            skips_approval=setting == "mode" and entry[key] in SKIP_APPROVAL,
        )
        for entry in entries
    )
