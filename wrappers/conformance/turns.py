"""What a turn shows."""

from base64 import b64decode

from msgspec.structs import astuple

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.prompt import Image
from wrappers.timeline.items import Assistant, Plan, Reasoning, User

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
PIXEL = Image("image/png", b64decode(PNG))

checks = Checks()


@checks.add()
def answers_with_any_text(trial: Trial) -> None:
    text = 'Grüße, 世界 🚀\n<b>"quoted"</b> \\ \u2028 end'
    trial.turn(f"[[say {text}]]")
    answer = trial.one(Assistant)
    trial.expect((answer.text, answer.status) == (text, "done"), "the answer, whole and closed")
    trial.expect(trial.one(User).delivery == "sent" and trial.view.state == "idle", "a sent prompt and an idle session")


@checks.add()
def reports_its_facts(trial: Trial) -> None:
    trial.expect_usable()
    facts, harness = trial.view.facts, trial.subject.harness
    trial.expect(facts.capabilities == harness.capabilities, f"the declared capabilities, not {facts.capabilities}")
    trial.expect(facts.ready and not facts.busy, f"a ready agent at rest, not {facts}")
    trial.expect(facts.model or not trial.subject.model, "the model's name")
    trial.expect(harness.tested_version in (None, facts.version), f"the tested version, not {facts.version}")


@checks.add()
def streams_text(trial: Trial) -> None:
    gates = [unique(), unique(), unique()]
    pauses = [f"[[gate {gate}]]" if trial.subject.model else "[[sleep 0.2]]" for gate in gates]
    trial.begin("[[say one ]]{}[[say two ]]{}[[say three ]]{}[[say four]]".format(*pauses))
    if model := trial.subject.model:
        for word, gate in zip(("one", "two", "three"), gates, strict=True):
            trial.wait_for_words(word)
            trial.wait("a running session", lambda view: view.state == "running")
            model.open(gate)
    trial.finish()
    answer = trial.one(Assistant)
    trial.expect(answer.text == "one two three four", "one message with every piece")
    trial.expect(trial.view.appends[answer.id] >= (2 if model else 1), "the pieces to come as appends")


@checks.add("reasoning")
def shows_reasoning(trial: Trial) -> None:
    trial.turn("[[think pondering]][[say decided]]")
    reasoning, answer = trial.one(Reasoning), trial.one(Assistant)
    trial.expect("pondering" in reasoning.text and reasoning.status == "done", "the reasoning, closed")
    trial.expect(answer.text == "decided" and reasoning.id < answer.id, "the answer, apart from it and after it")


@checks.add("plans")
def shows_a_plan(trial: Trial) -> None:
    step = unique()
    trial.turn(f"[[todo {step}]][[say planned]]")
    trial.expect(step in [step.text for step in trial.one(Plan).steps], "the step in the plan")


@checks.add("usage", model=True)
def counts_each_token_of_a_turn_once(trial: Trial) -> None:
    for _ in range(2):  # a running total would pass the first time
        usage = trial.turn("[[say counted]]").usage
        trial.expect(usage and usage.input and usage.output, "input and output tokens")
        total = trial.model.tokens_per_answer()
        trial.expect(usage and sum(filter(None, astuple(usage))) == total, f"usage that adds up to {total}")
    facts = trial.view.facts
    trial.expect(0 < (facts.context_used or 0) < (facts.context_size or 0), f"the use of the context, not {facts}")


@checks.add("images", model=True)
def sends_an_image(trial: Trial) -> None:
    word = unique()
    trial.turn(f"[[say {word}]]", [PIXEL])
    trial.expect(trial.one(User).images == (PIXEL.media_type,), "the image on the prompt's item")
    trial.expect(trial.model.saw(word, PNG), "the image to reach the model")


@checks.add(unless="images")
def refuses_an_image(trial: Trial) -> None:
    trial.expect_usable()  # an agent may say only once it runs whether it takes images
    trial.expect_refusal(lambda: trial.session.send("look", images=[PIXEL]), "an image")
    trial.expect_usable()
