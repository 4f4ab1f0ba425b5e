"""Compaction and memory files."""

from pathlib import Path

from wrappers.conformance.trial import AT_REST, Checks, Trial, unique
from wrappers.timeline.items import Assistant, Compaction, Tool, Turn

checks = Checks()


def begin_compaction(trial: Trial, script: str) -> None:
    trial.model.before_summary(script)
    trial.mark()
    trial.session.compact()
    trial.wait("a compaction", lambda view: trial.items(Compaction, view))


def expect_outcome(trial: Trial, status: str) -> Compaction:
    trial.wait("the turn to end", lambda view: trial.items(Turn, view) and view.state in AT_REST)
    trial.model.before_summary("")
    compaction = trial.one(Compaction)
    trial.expect(compaction.status == status, f"a compaction that ends as {status}")
    trial.expect(not trial.items(Assistant), "neither its summary nor its outcome to pass for an answer")
    return compaction


@checks.add("compact", model=True)
def compacts(trial: Trial) -> None:
    gate = unique()
    trial.expect_usable()
    begin_compaction(trial, f"[[gate {gate}]]")
    trial.expect(trial.one(Compaction).status == "open", "the compaction to show while it runs")
    trial.model.open(gate)
    compaction = expect_outcome(trial, "done")
    trial.expect(compaction.trigger == "manual" and compaction.tokens_before, "its trigger, and the tokens before")
    word = unique()
    trial.turn(f"[[say {word}]]")
    trial.expect(trial.model.saw(word, "scripted summary"), "the model to get the summary")


@checks.add("compact", model=True)
def closes_a_compaction_on_every_exit(trial: Trial) -> None:
    trial.expect_usable()
    begin_compaction(trial, "[[fail 400]]")
    expect_outcome(trial, "failed")
    begin_compaction(trial, f"[[gate {unique()}]]")
    trial.session.stop()
    expect_outcome(trial, "interrupted")
    trial.finish("interrupted")
    begin_compaction(trial, f"[[gate {unique()}]]")
    trial.session.kill_agent()
    expect_outcome(trial, "interrupted")
    trial.expect_tidy()
    trial.discard_session()  # an agent may take up an unfinished compaction with its next prompt


@checks.add(unless="compact")
def refuses_to_compact(trial: Trial) -> None:
    trial.expect_refusal(trial.session.compact, "a compaction")


@checks.add("memory", model=True)
def marks_calls_on_memory_files(trial: Trial) -> None:
    instructions = trial.subject.folder / "AGENTS.md"
    instructions.write_text("Be brief.")
    trial.discard_session()
    trial.expect_usable()
    trial.expect(reported := trial.view.facts.memory_paths, "the paths of its memory")
    memory = Path(reported[0]) if Path(reported[0]).is_file() else Path(reported[0], "note.md")
    for path in (memory, trial.subject.folder / f"{unique()}.md"):
        trial.begin(f"[[write {path} {unique()}]]")
        view = trial.wait("the edit", lambda view: view.state == "requires_action" or trial.items(Turn, view))
        if view.state == "requires_action":
            trial.allow()
        trial.finish()
        trial.expect(trial.one(Tool).memory == (path == memory), "only a call on a memory file to be marked")
    instructions.unlink()
