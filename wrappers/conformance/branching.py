"""Rewinding and forking. What the model is sent shows whether the agent's context was really cut or kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Turn, User

checks = Checks()


def turns(trial: Trial) -> int:
    return sum(isinstance(item, Turn) for item in trial.view.items)


def wait_for_turns(trial: Trial, count: int) -> None:
    trial.wait(f"{count} turns", lambda view: sum(isinstance(item, Turn) for item in view.items) == count)


def say_something(trial: Trial) -> str:
    word = unique()
    trial.turn(f"[[say {word}]]")
    return word


def expect_context(trial: Trial, kept: Sequence[str], dropped: Sequence[str]) -> str:
    """Take a turn, and return its word."""
    word = say_something(trial)
    shown = " ".join(item.text for item in trial.view.items if isinstance(item, User))
    trial.expect(all(each in shown for each in kept), "the timeline to show the turns that are kept")
    trial.expect(not any(each in shown for each in dropped), "the timeline not to show the others")
    if model := trial.subject.model:
        trial.expect(model.saw(word, *kept), "the model to get the turns that are kept")
        trial.expect(not any(model.saw(word, each) for each in dropped), "the model not to get the others")
    return word


@contextmanager
def fork_of(trial: Trial, before_turn: int | None = None) -> Iterator[Trial]:
    fork = Trial(trial.subject, trial.session.fork(before_turn))
    try:
        yield fork
        fork.expect_tidy()
    finally:
        fork.discard_session()


def wait_for_agent(trial: Trial, count: int) -> None:
    wait_for_turns(trial, count)
    trial.wait("the agent to have started", lambda view: view.state != "running")


@checks.add("rewind")
def rewinds_and_redoes(trial: Trial) -> None:
    first, second = say_something(trial), say_something(trial)
    count = turns(trial)
    for turn in (count, count - 1):
        trial.session.rewind(turn)
        wait_for_agent(trial, turn - 1)
    trial.session.redo()
    with trial.subject.host_killed():
        pass
    trial.wait("the rewind to outlast the host", lambda view: view.state == "idle")
    wait_for_turns(trial, count - 1)
    trial.session.close()
    third = expect_context(trial, [first], [second])
    trial.expect(trial.one(Turn).number == count, "the new turn to take the number of the rewound one")
    trial.expect_refusal(trial.session.redo, "a redo after a new turn")

    trial.session.rewind(1)
    wait_for_agent(trial, 0)
    trial.session.redo()
    wait_for_turns(trial, count)
    expect_context(trial, [first, third], [second])


@checks.add(unless="rewind")
def refuses_to_rewind(trial: Trial) -> None:
    say_something(trial)
    trial.expect_refusal(lambda: trial.session.rewind(turns(trial)), "a rewind")


@checks.add("fork")
def forks_whole(trial: Trial) -> None:
    shared = say_something(trial)
    with fork_of(trial) as fork:
        later = say_something(trial)
        own = expect_context(fork, [shared], [later])
        trial.expect(fork.view.facts.conversation != trial.view.facts.conversation, "a conversation of its own")
    expect_context(trial, [shared, later], [own])


@checks.add("fork_at")
def forks_at_a_message(trial: Trial) -> None:
    first = say_something(trial)
    trial.hold_mid_answer()
    trial.session.stop()
    trial.finish("interrupted")
    second = say_something(trial)
    with fork_of(trial, turns(trial)) as fork:
        expect_context(fork, [first, "[[say partial ]]"], [second])


@checks.add(unless="fork")
def refuses_to_fork(trial: Trial) -> None:
    trial.expect_refusal(trial.session.fork, "a fork")
