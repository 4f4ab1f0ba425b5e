"""The settings that an agent offers."""

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Request, Tool
from wrappers.timeline.settings import Offer

checks = Checks()


@checks.add("resume", model=True)
def takes_settings_and_keeps_them(trial: Trial) -> None:
    trial.expect_usable()
    before = trial.view.facts
    trial.expect("model" in offers(trial) and "mode" in offers(trial), "a choice of model and of mode")
    mode = change_mode(trial)
    trial.session.configure("model", offers(trial)["model"].options[2].value)  # the first ones name the default
    model = trial.wait("another model", lambda view: view.facts.model != before.model).facts.model
    effort = None
    if "effort" in offers(trial):
        effort = next(each.value for each in offers(trial)["effort"].options if each.value != trial.view.facts.effort)
        trial.session.configure("effort", effort)
    for when in ("in the next turn", "after a resume"):
        word = unique()
        trial.turn(f"[[say {word}]]")
        trial.expect(trial.model.was_asked_as(word, model, effort), f"{model} at effort {effort} {when}")
        trial.expect(trial.view.facts.mode == mode, f"the mode {mode} {when}")
        trial.expect_tidy()
        trial.session.close()
    trial.discard_session()  # other checks expect the defaults


def offers(trial: Trial) -> dict[str, Offer]:
    return {offer.id: offer for offer in trial.session.offers()}


def change_mode(trial: Trial) -> str:
    """Choose a mode in which an edit is not asked about: it is made, or else it is barred by plan mode."""
    offer, gate, file = offers(trial)["mode"], unique(), trial.subject.folder / unique()
    mode = next((option.value for option in reversed(offer.options) if option.skips_approval), "plan")
    if offer.applies == "now":
        trial.begin(f"[[say wait ]][[gate {gate}]][[write {file} text]]")
        trial.wait_for_words("wait")
        trial.session.configure("mode", mode)
        trial.model.open(gate)
    else:
        trial.session.configure("mode", mode)
        trial.begin(f"[[write {file} text]]")
    trial.finish()
    trial.expect(not trial.items(Request), f"no request in the mode {mode}")
    trial.expect(file.exists() == any(tool.status == "done" for tool in trial.items(Tool)), "the edit's true outcome")
    trial.expect(mode != "plan" or not file.exists(), "no edit in plan mode")
    return mode
