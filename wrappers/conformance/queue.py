"""The queue against a turn's end, and steers that do not get through."""

from wrappers.conformance.control import finish_steered_turn
from wrappers.conformance.trial import AT_REST, Checks, Trial, unique
from wrappers.timeline.items import Turn, User

checks = Checks()


def enqueue(trial: Trial, *words: str) -> None:
    for word in words:
        trial.session.send(f"[[say {word}]]")
    trial.wait("the prompts to be queued", lambda view: view.queued == len(words))


@checks.add("approvals", model=True)
def pauses_the_queue_after_a_failed_turn(trial: Trial) -> None:
    word = unique()
    trial.begin(f"[[run mkdir {unique()}]][[fail 400]]")
    trial.request()
    enqueue(trial, word)
    trial.allow()
    trial.finish("failed")
    trial.expect(trial.view.queued == 1 and not trial.model.saw(word), "the prompt to wait, unseen by the model")
    trial.session.run_all()
    trial.finish("failed", "completed")
    trial.expect(trial.model.times_prompted(word) == 1, "it to run once when the queue is resumed")


@checks.add("steer", "approvals", model=True)
def steers_the_whole_queue(trial: Trial) -> None:
    name, first, second, gate = unique(), unique(), unique(), unique()
    trial.begin(f"[[run mkdir -v {name}]][[gate {gate}]][[say unsteered]]")
    trial.request()
    enqueue(trial, first, second)
    trial.session.steer_all()
    finish_steered_turn(trial, name, gate)
    trial.finish()
    steered = [user.text for user in trial.items(User) if user.steered]
    trial.expect(steered == [f"[[say {first}]]", f"[[say {second}]]"], "both to join the turn, in order")
    trial.expect(trial.view.queued == 0 and trial.model.saw(first, second), "the model to get both")


@checks.add("steer", "approvals", model=True)
def loses_no_steer_to_stop(trial: Trial) -> None:
    word = unique()
    trial.begin(f"[[run mkdir {unique()}]]")
    trial.request()
    trial.session.send(f"[[gate {word}]]", steer=True)
    trial.session.stop()
    trial.finish("interrupted")
    handed_back = trial.items(User)[-1].delivery == "not_sent"
    trial.expect_usable()
    trial.expect(handed_back != trial.model.saw(word), "the steer to be either handed back or in the conversation")


@checks.add("steer", model=True)
def loses_no_steer_to_a_failure(trial: Trial) -> None:
    word, gate = unique(), unique()
    trial.begin(f"[[gate {gate}]][[fail 400]]")
    trial.wait("the turn to begin", lambda view: trial.items(User, view))
    enqueue(trial, word)
    trial.session.steer_queued(0)
    trial.model.open(gate)
    view = trial.wait("the turn to end", lambda view: trial.items(Turn, view) and view.state in AT_REST)
    if view.queued:
        trial.session.run_all()
        trial.wait_for_words(word)
        trial.wait("its turn to end", lambda view: view.state in AT_REST)
    trial.expect(sum(word in user.text for user in trial.items(User)) == 1, "the prompt to show once")
    trial.expect_usable()
    trial.expect(trial.model.saw(word) and trial.model.times_prompted(word) <= 1, "the model to get it once")
