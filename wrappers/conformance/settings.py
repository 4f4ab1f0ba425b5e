"""The settings that an agent offers."""

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Answer, Notice, Request, Tool, Turn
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
        trial.begin(f"[[say {word}]]")
        finish(trial)
        trial.expect(trial.model.was_asked_as(word, model, effort), f"{model} at effort {effort} {when}")
        trial.expect(trial.view.facts.mode == mode, f"the mode {mode} {when}")
        trial.expect_tidy()
        trial.session.close()
    for setting in ("model", "mode"):
        trial.session.configure(setting, None)
    word = unique()
    trial.turn(f"[[say {word}]]")
    trial.expect(trial.model.was_asked_as(word, before.model, None), "the agent's own model once that is unset")
    trial.expect(trial.view.facts.mode == before.mode, "the first mode once that is unset")
    trial.discard_session()  # other checks expect the defaults


@checks.add("plan_approval", model=True)
def leaves_plan_mode_when_a_plan_is_approved(trial: Trial) -> None:
    trial.expect_usable()
    setting = "plan" if "plan" in offers(trial) else "mode"

    def is_planning() -> bool:
        return offers(trial)[setting].effective == "plan"

    trial.session.configure(setting, "plan")
    trial.begin("[[say thinking]]")
    trial.wait("the turn to end", lambda view: trial.items(Turn, view))
    for decision in ("deny", "once"):
        plan = unique()
        trial.begin(trial.subject.plan_script(plan))
        request = trial.request()
        trial.expect(plan in request.text and is_planning(), "the plan in a request, in plan mode")
        trial.session.answer(request.id, Answer(decision))
        trial.wait("the session to rest", lambda view: view.state == "idle")
        trial.expect(is_planning() == (decision == "deny"), f"plan mode to hold only after a denial, not {decision}")
    trial.expect(trial.view.items[-2].id > request.id, "the agent to carry on after the approval")

    if len(trial.items(Turn)) == 1:  # the agent left plan mode by itself, and a new one must not be put back in it
        trial.session.restart()
    file = trial.subject.folder / unique()
    trial.begin(f"[[write {file} text]]")
    trial.allow()
    trial.finish()
    trial.expect(file.exists() and not is_planning(), "an edit, asked about as before")
    trial.discard_session()


@checks.add("fallback_notice", model=True)
def shows_that_another_model_answered(trial: Trial) -> None:
    trial.expect_usable()
    usual, retired = str(trial.view.facts.model), trial.subject.retired_model
    if retired:
        trial.session.configure("model", retired)
    asked, other = retired or usual, str(trial.turn(f"[[as {unique()}]][[say hello]]").model)
    told = [notice for notice in trial.items(Notice) if asked in notice.text and other in notice.text]
    trial.expect(len(told) == 1 and other != asked, "one notice that names both models")
    trial.session.configure("model", None)
    trial.expect(trial.turn("[[say again]]").model == usual and not trial.items(Notice), "the usual model again")


@checks.add("rename", model=True)
def writes_a_title_to_the_agents_store(trial: Trial) -> None:
    trial.expect_usable()
    running, stopped = unique(), unique()
    trial.session.rename(running)
    trial.expect(trial.subject.comes_to_store(running), "the title in the agent's store")
    trial.session.close()
    trial.session.rename(stopped)
    trial.expect_usable()
    trial.expect(trial.subject.comes_to_store(stopped), "a title given meanwhile to be stored by the next run")


@checks.add("rules", model=True)
def lists_rules_with_their_layer_and_no_secret(trial: Trial) -> None:
    program, secret = unique(), unique()
    with trial.subject.denying(f"{program} --token={secret}"):
        trial.discard_session()
        trial.expect_usable()
        rules = trial.session.rules()
        found = [(rule.layer, rule.action) for rule in rules if program in rule.text]
        trial.expect(found == [("user", "deny")], f"the person's rule, once, in {rules}")
        trial.expect(secret not in repr(rules), "no credential in a rule")
        trial.discard_session()


@checks.add(unless="rules")
def refuses_to_list_rules(trial: Trial) -> None:
    trial.expect_refusal(trial.session.rules, "a list of rules")


def offers(trial: Trial) -> dict[str, Offer]:
    return {offer.id: offer for offer in trial.session.offers()}


def finish(trial: Trial) -> None:
    """In plan mode a turn may end with a plan to approve, which Stop withdraws."""
    trial.wait("the turn to end", lambda view: trial.items(Turn, view))
    trial.session.stop()
    trial.finish()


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
    finish(trial)
    trial.expect(not any(request.diffs for request in trial.items(Request)), f"no request to edit in the mode {mode}")
    trial.expect(file.exists() == any(tool.status == "done" for tool in trial.items(Tool)), "the edit's true outcome")
    trial.expect(mode != "plan" or not file.exists(), "no edit in plan mode")
    return mode
