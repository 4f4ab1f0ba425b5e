"""Code reviews."""

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Assistant, User

checks = Checks()


@checks.add("review", model=True)
def reviews_in_a_turn_of_its_own(trial: Trial) -> None:
    gate, verdict = unique(), unique()
    trial.begin(f"[[gate {gate}]][[say done]]")
    trial.session.review(f"[[say {verdict}]]")
    trial.wait("the review to be queued", lambda view: view.queued == 1 and trial.items(User, view))
    trial.expect_refusal(lambda: trial.session.steer_queued(0), "steering a review into a turn")
    trial.model.open(gate)
    trial.finish("completed", "completed")
    trial.expect([answer.text for answer in trial.items(Assistant)] == ["done", verdict], "the findings, once")


@checks.add("review", model=True)
def stops_a_review(trial: Trial) -> None:
    trial.expect_usable()
    pid = trial.view.pid
    trial.session.review(f"[[gate {unique()}]]")
    trial.wait("the review to run", lambda view: view.facts.reviewing and view.facts.busy)
    trial.expect_refusal(lambda: trial.session.send("[[say steered]]", steer=True), "steering a review")
    trial.session.stop()
    trial.finish("completed", "interrupted")
    trial.expect(len(trial.items(Assistant)) == 1, "no findings")
    trial.expect_usable()
    trial.expect(trial.view.pid == pid, "the agent to live on")


@checks.add(unless="review")
def refuses_to_review(trial: Trial) -> None:
    trial.expect_refusal(lambda: trial.session.review("Look for races."), "a review")
