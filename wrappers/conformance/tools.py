"""Outrider's own tools."""

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Request, Tool

checks = Checks()


@checks.add("tools")
def calls_our_tools_unasked_also_after_a_restart(trial: Trial) -> None:
    trial.turn('[[outrider help {"tool": "help"}]]')
    call = trial.one(Tool)
    trial.expect((call.name, call.title, call.status) == ("outrider", "help help", "done"), "a call shown as ours")
    trial.expect("Explain one tool" in trial.words() and not trial.items(Request), "its result, with nothing asked")
    with trial.subject.host_killed():
        pass
    trial.turn(f"[[outrider {(name := unique())}]]")
    trial.expect(trial.one(Tool).status == "failed", "a refusal to be a failed call")
    trial.expect(f"There is no tool '{name}'" in trial.words().replace("\\", ""), "the model to read the refusal")
