"""Tool calls, approvals and questions. The agent's configuration chooses no mode, so it must ask."""

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Answer, Diff, Request, Tool, User

checks = Checks()


def begin_command(trial: Trial) -> str:
    """Have the agent try to make a folder, and return its name."""
    name = unique()
    trial.begin(f"[[run mkdir -v {name}]]")
    return name


def expect_ran(trial: Trial, name: str) -> None:
    tool = trial.one(Tool)
    trial.expect(tool.status == "done" and name in tool.text, "the command to succeed, with its output")
    trial.expect(not trial.subject.model or (trial.subject.folder / name).is_dir(), "the command to have run")


def expect_not_run(trial: Trial, name: str) -> None:
    trial.expect(not (trial.subject.folder / name).exists(), "nothing to be done without approval")


@checks.add("approvals")
def asks_before_a_command(trial: Trial) -> None:
    name = begin_command(trial)
    request = trial.request()
    trial.expect(f"mkdir -v {name}" in request.text, "the exact command in the request")
    expect_not_run(trial, name)
    trial.session.answer(request.id, Answer("once"))
    trial.finish()
    expect_ran(trial, name)
    tool = trial.one(Tool)
    trial.expect(tool.category == "execute" and name in tool.title, "a tool call that names the command")
    trial.expect(trial.one(Request).status == "allowed", "the request to be allowed")
    trial.expect(name in trial.words(), "the model to get the output")
    trial.expect_refusal(lambda: trial.session.answer(request.id, Answer("deny")), "a second answer")

    trial.begin(f"[[run mkdir -v {name}]]")  # once means once
    trial.allow()
    trial.finish()


@checks.add("approvals")
def asks_before_an_edit_and_shows_its_diff(trial: Trial) -> None:
    path, text = trial.subject.folder / f"{unique()}.txt", unique()

    def shows_it(diffs: tuple[Diff, ...]) -> bool:
        return any(diff.path.endswith(path.name) and f"+{text}" in diff.patch.splitlines() for diff in diffs)

    trial.begin(f"[[write {path} {text}]]")
    request = trial.request()
    trial.expect(shows_it(request.diffs), "the diff in the request")
    expect_not_run(trial, path.name)
    trial.session.answer(request.id, Answer("once"))
    trial.finish()
    tool = trial.one(Tool)
    trial.expect((tool.category, tool.status) == ("edit", "done") and shows_it(tool.diffs), "an edit with its diff")
    trial.expect(not trial.subject.model or path.read_text().strip() == text, "the file to be written")


@checks.add("approvals")
def always_reaches_only_this_session(trial: Trial) -> None:
    script = f"[[run touch {unique()}]]"
    trial.begin(script)
    trial.session.answer(trial.request().id, Answer("always"))
    trial.finish()
    trial.turn(script)
    trial.expect(not trial.items(Request) and trial.one(Tool).status == "done", "the command to run again unasked")
    trial.expect_tidy()

    trial.discard_session()
    trial.begin(script)
    trial.allow()
    trial.finish()


@checks.add("approvals")
def denies(trial: Trial) -> None:
    name = begin_command(trial)
    trial.session.answer(trial.request().id, Answer("deny"))
    trial.finish()
    trial.expect((trial.one(Request).status, trial.one(Tool).status) == ("denied", "denied"), "a denied call")
    expect_not_run(trial, name)


@checks.add("approvals", "deny_reason", model=True)
def gives_a_denials_reason_within_the_turn(trial: Trial) -> None:
    name, reason = begin_command(trial), unique()
    trial.session.answer(trial.request().id, Answer("deny", reason))
    trial.finish()
    trial.expect(trial.model.saw(name, reason), "the reason to reach the model")
    trial.expect(trial.one(Tool).status == "denied", "a denied call")
    expect_not_run(trial, name)


@checks.add("approvals", unless="deny_reason")
def gives_a_denials_reason_as_the_next_prompt(trial: Trial) -> None:
    name, reason = begin_command(trial), unique()
    trial.session.answer(trial.request().id, Answer("deny", f"[[say {reason}]]"))
    trial.finish("completed", "completed")
    trial.expect(reason in trial.items(User)[-1].text and reason in trial.words(), "the reason to reach the model")
    expect_not_run(trial, name)


@checks.add("questions")
def asks_a_question(trial: Trial) -> None:
    trial.begin("[[ask Which colour?]]")
    request = trial.request()
    trial.expect(len(request.questions) == 1, "one question")
    question = request.questions[0]
    trial.expect("Which colour?" in request.title + request.text + question.text, "the question's text")
    trial.expect([option.label for option in question.options] == ["Red", "Blue"], "its options")
    trial.expect_refusal(lambda: trial.session.answer(request.id, Answer()), "an answer that answers nothing")
    trial.session.answer(request.id, Answer(answers={question.id: ("Blue",)}))
    trial.finish()
    trial.expect(trial.one(Request).status == "answered", "the request to be answered")
    trial.expect("Blue" in trial.words() and "Red" not in trial.words(), "the model to get the answer")


@checks.add("questions")
def declines_a_question(trial: Trial) -> None:
    trial.begin("[[ask Which colour?]]")
    trial.session.answer(trial.request().id, Answer("deny"))
    trial.finish()
    trial.expect(trial.one(Request).status == "denied", "the request to be denied")
