"""When the model, the agent or the host fails."""

from wrappers.conformance.control import expect_partial_answer, expect_resumed
from wrappers.conformance.requests import begin_command, expect_ran
from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Assistant, Notice, Turn, User

PIECES = 300

checks = Checks()


def expect_failure(trial: Trial, *codes: str) -> None:
    trial.wait("a failed session", lambda view: view.state == "failed" and trial.items(User, view))
    trial.expect(all(turn.outcome == "failed" for turn in trial.items(Turn)), "the turn, if it began, to fail")
    errors = [notice for notice in trial.items(Notice) if notice.level == "error"]
    trial.expect(len(errors) == 1 and errors[0].code in codes, f"one error, {' or '.join(codes)}")
    trial.expect(errors[0].hint, "the error to give the next step")


@checks.add(model=True)
def explains_a_401(trial: Trial) -> None:
    trial.begin("[[fail 401]]")
    expect_failure(trial, "unauthorized")
    trial.expect(not trial.words(), "the error not to pass for an answer")
    trial.expect_usable()


@checks.add(model=True)
def explains_a_429(trial: Trial) -> None:
    trial.begin("[[fail 429]]")
    expect_failure(trial, "rate_limited")
    trial.expect_usable()


@checks.add(model=True)
def says_that_it_retries(trial: Trial) -> None:
    word = unique()
    trial.turn(f"[[flaky 1 500]][[say {word}]]")
    trial.expect("retrying" in [notice.code for notice in trial.items(Notice)], "a notice of the retry")
    trial.expect(trial.words() == word, "the answer of the second attempt")


@checks.add(model=True)
def explains_a_missing_login(trial: Trial) -> None:
    with trial.subject.logged_out() as subject:
        stranger = Trial(subject)
        try:
            stranger.begin("[[say hello]]")
            expect_failure(stranger, "not_logged_in", "unauthorized")  # some agents try without a key
        finally:
            stranger.discard_session()


@checks.add("resume")
def resumes_after_the_agent_is_killed(trial: Trial) -> None:
    earlier = unique()
    trial.turn(f"[[say {earlier}]]")
    trial.hold_mid_answer()
    conversation = trial.view.facts.conversation
    trial.session.kill_agent()
    trial.finish("interrupted")
    trial.expect(trial.view.state == "stopped" and trial.one(Notice).hint, "a stopped session, and the next step")
    expect_partial_answer(trial)
    expect_resumed(trial, earlier, conversation)


@checks.add(model=True)
def outlives_the_host_mid_token(trial: Trial) -> None:
    word, while_down, after = unique(), unique(), unique()
    stream = f"[[stream {PIECES} 2]]"
    trial.begin(f"{stream}[[gate {while_down}]]{stream}[[gate {after}]][[say {word}]]")
    trial.wait_for_words("w9 ")
    pid = trial.view.pid
    with trial.subject.host_killed():
        trial.model.open(while_down)
    pieces = "".join(f"w{number} " for number in range(PIECES)) * 2
    trial.wait_for_words(pieces.strip())
    trial.model.open(after)
    trial.finish()
    answer = trial.one(Assistant)
    trial.expect((answer.text, answer.status) == (pieces + word, "done"), "every token exactly once")
    expect_undisturbed(trial, pid, word)


@checks.add("approvals")
def outlives_the_host_mid_approval(trial: Trial) -> None:
    name = begin_command(trial)
    request = trial.request()
    pid = trial.view.pid
    with trial.subject.host_killed():
        pass
    trial.expect(trial.allow().id == request.id, "the same request to be open")
    trial.finish()
    expect_ran(trial, name)
    expect_undisturbed(trial, pid, name)


def expect_undisturbed(trial: Trial, pid: int | None, word_in_prompt: str) -> None:
    trial.expect(pid and trial.view.pid == pid, "the same agent process")
    trial.expect(trial.one(User).delivery == "sent", "one prompt, known to be delivered")
    if model := trial.subject.model:
        trial.expect(model.times_prompted(word_in_prompt) == 1, "the prompt to reach the model once")
