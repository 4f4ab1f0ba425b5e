"""Stopping, queueing, steering and resuming."""

from wrappers.conformance.requests import begin_command, expect_not_run, expect_ran
from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Assistant, Request, Tool, Turn, User

checks = Checks()


def expect_partial_answer(trial: Trial) -> None:
    answer = trial.one(Assistant)
    trial.expect((answer.text.strip(), answer.status) == ("partial", "interrupted"), "the partial answer, marked so")


@checks.add()
def stops_mid_answer(trial: Trial) -> None:
    trial.hold_mid_answer()
    pid = trial.view.pid
    trial.session.stop()
    trial.finish("interrupted")
    expect_partial_answer(trial)
    trial.expect_usable()
    trial.expect(trial.view.pid == pid, "the agent to live on")


@checks.add()
def stops_straight_after_a_prompt(trial: Trial) -> None:
    trial.expect_usable()
    trial.begin(f"[[gate {unique()}]]" if trial.subject.model else "[[sleep 600]]")
    trial.session.stop()
    trial.finish("interrupted")
    trial.expect_usable()


@checks.add("approvals")
def stops_mid_approval(trial: Trial) -> None:
    name = begin_command(trial)
    trial.request()
    trial.session.stop()
    trial.finish("interrupted")
    trial.expect(trial.one(Request).status == "withdrawn", "the request to be withdrawn")
    trial.expect(trial.one(Tool).status == "interrupted", "the call to be interrupted")

    later = begin_command(trial)
    trial.allow()
    trial.finish()
    expect_ran(trial, later)
    expect_not_run(trial, name)


@checks.add("approvals")
def holds_a_prompt_until_the_turn_ends(trial: Trial) -> None:
    name, word = begin_command(trial), unique()
    trial.request()
    trial.session.send(f"[[say {word}]]")
    trial.wait("the prompt to be queued", lambda view: view.queued == 1)
    trial.allow()
    trial.finish("completed", "completed")
    expect_ran(trial, name)
    first_end, prompt, answer = trial.items(Turn)[0], trial.items(User)[-1], trial.items(Assistant)[-1]
    trial.expect(first_end.id < prompt.id < answer.id and answer.text == word, "it to get a turn of its own")
    trial.expect(trial.words().count(word) == 1 and name in trial.words(), "nothing of it to leak into the first turn")


@checks.add("steer", "approvals", model=True)
def steers(trial: Trial) -> None:
    name, word, gate = unique(), unique(), unique()
    trial.begin(f"[[run mkdir -v {name}]][[gate {gate}]][[say unsteered]]")
    trial.request()
    trial.session.send(f"[[say {word}]]", steer=True)
    finish_steered_turn(trial, name, gate)
    trial.finish()
    trial.expect(trial.items(Assistant)[-1].text == word, "the model to answer it within the turn")


@checks.add("steer", "approvals", model=True)
def steers_one_queued_prompt(trial: Trial) -> None:
    name, waiting, steered, gate = unique(), unique(), unique(), unique()
    trial.begin(f"[[run mkdir -v {name}]][[gate {gate}]][[say unsteered]]")
    trial.request()
    trial.session.send(f"[[say {waiting}]]")
    trial.session.send(f"[[say {steered}]]")
    trial.wait("both prompts to be queued", lambda view: view.queued == 2)
    trial.session.steer_queued(1)
    finish_steered_turn(trial, name, gate)
    trial.finish("completed", "completed")
    first_end, answers = trial.items(Turn)[0], {answer.text: answer.id for answer in trial.items(Assistant)}
    trial.expect(
        0 < answers.get(steered, 0) < first_end.id < answers.get(waiting, 0),
        "the steered prompt to be answered within the turn, and the other in its own",
    )


def finish_steered_turn(trial: Trial, name: str, gate: str) -> None:
    trial.wait("the prompt to join the turn", lambda view: any(user.steered for user in trial.items(User, view)))
    trial.allow()
    trial.wait("the command to end", lambda view: any(tool.status == "done" for tool in trial.items(Tool, view)))
    trial.model.open(gate)
    expect_ran(trial, name)


@checks.add(unless="steer")
def refuses_to_steer(trial: Trial) -> None:
    trial.hold_mid_answer()
    trial.expect_refusal(lambda: trial.session.send("[[say steered]]", steer=True), "steering")
    trial.expect(trial.view.state == "running", "the turn to go on")
    trial.session.stop()
    trial.finish("interrupted")


@checks.add("resume")
def resumes_after_close(trial: Trial) -> None:
    earlier = unique()
    trial.turn(f"[[say {earlier}]]")
    before = trial.view
    trial.session.close()
    trial.wait("the agent to be gone", lambda view: view.state == "stopped" and view.pid is None)
    expect_resumed(trial, earlier, before.facts.conversation)
    trial.expect(trial.view.items[: len(before.items)] == before.items, "the earlier items to stay as they were")


def expect_resumed(trial: Trial, earlier: str, conversation: str | None) -> None:
    later = unique()
    trial.turn(f"[[say {later}]]")
    trial.expect(trial.words() == later and len(trial.items(User)) == 1, "only the new turn, with no history replayed")
    trial.expect(conversation and trial.view.facts.conversation == conversation, "the same conversation")
    trial.expect(not trial.subject.model or trial.model.saw(earlier, later), "the model to get the earlier turns")
