"""What only Codex does, on the real app-server. test_conformance.py covers what every harness does."""

import json
import subprocess
import sys

import psutil
import pytest

from tests.model.server import ScriptedModel
from tests.support import mcp_form_server
from tests.support.agents import agent_environment, restore_codex_sandbox
from tests.support.codex import PATIENCE, LiveCodex
from wrappers.prompt import Prompt
from wrappers.timeline.items import Assistant, Compaction, Notice, Plan, Request, Tool, Turn, Usage
from wrappers.timeline.steers import SteersState
from wrappers.wrapper import InvalidAnswer

NEWEST_MODEL = "gpt-6.3-astra"  # calls its tools from JavaScript, and has sub-agents of another kind
SPAWN = {
    "gpt-5.5": ("multi_agent_v1.spawn_agent", {}),
    NEWEST_MODEL: ("collaboration.spawn_agent", {"task_name": "scout"}),
}


@pytest.fixture(scope="module")
def scripted():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def project(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "project"], check=True)
    return tmp_path / "project"


@pytest.fixture
def start(scripted, tmp_path, project):
    """Start Codex, with ``settings`` added to its configuration or, if ``alone``, in place of it."""
    config = tmp_path / "home" / ".codex" / "config.toml"
    started = []

    def start(settings="", alone=False, sandbox=False, **fields):
        environment = agent_environment(tmp_path / "home", scripted.port)
        if sandbox:
            restore_codex_sandbox(tmp_path / "home")
        text = settings if alone else f"{settings}\n{config.read_text()}"
        config.write_text(text)
        started.append((LiveCodex(environment, project, **fields), text))
        return started[-1][0]

    yield start
    for codex, _ in started:
        codex.close()
        assert not codex.timeline.state.unknown
    assert config.read_text() == started[-1][1], "Codex was made to write its configuration"


def tool(name, arguments):
    escaped = json.dumps(arguments).replace("[[", "\\u005b\\u005b").replace("]]", "\\u005d\\u005d")
    return f"[[tool {name} {escaped}]]"


def spawn(model, script):
    name, arguments = SPAWN[model]
    return tool(name, {**arguments, "message": script})


def params_of(codex, method):
    return next(record["params"] for record in codex.sent if record.get("method") == method)


def test_it_asks_even_where_the_sandbox_would_let_an_edit_through(start):
    codex = start('sandbox_mode = "workspace-write"', sandbox=True)
    codex.begin("[[write a.txt one]][[write a.txt two]]")
    assert codex.answer("always").text.endswith("a.txt")
    assert codex.finish().outcome == "completed"
    assert [call.status for call in codex.items(Tool)] == ["done", "done"]
    assert params_of(codex, "thread/start") == {"approvalPolicy": "untrusted"}


def test_an_approved_command_that_writes_late_stays_in_the_read_only_sandbox(start):
    codex = start(sandbox=True)
    codex.begin("[[run sleep 0.5; touch late]]")
    codex.answer()
    codex.finish()
    assert "Read-only file system" in codex.items(Tool)[0].text


def test_the_persons_own_settings_stand(start):
    codex = start('approval_policy = "never"\nmodel_reasoning_effort = "high"')
    codex.turn("[[run echo out; exit 3]]")
    [call], facts = codex.items(Tool), codex.timeline.facts
    assert (call.title, call.text, call.exit_code, call.status) == ("echo out; exit 3", "out\n", 3, "failed")
    assert (facts.mode, facts.effort, facts.model) == ("never", "high", "gpt-5.5")
    assert params_of(codex, "thread/start") == {}


def test_no_account_is_found_out_before_any_turn(start):
    failure = start("features.plugins = false", alone=True).timeline.state.failure
    assert failure.code == "not_logged_in"
    assert "codex login" in failure.hint


def test_a_conversation_is_named_once_it_can_be_resumed(start, scripted):
    first = start()
    assert first.timeline.facts.conversation is None
    first.begin("[[say before]][[gate never]]")
    first.until(lambda: first.timeline.facts.conversation)
    children = first.process.children(recursive=True)
    for process in children:
        process.kill()
    psutil.wait_procs(children, PATIENCE)

    second = start(conversation=first.timeline.facts.conversation)
    assert second.turn("[[say after]]").usage == Usage(60, 40, 0, 15, 5)
    assert second.timeline.facts.mode == "untrusted"
    assert scripted.saw("[[say before]]", "[[say after]]")


def test_a_lost_conversation_is_replaced_visibly(start):
    codex = start(conversation="01a2d532-2dcc-7e70-aa97-ba125035c299")
    assert [notice.code for notice in codex.items(Notice)] == ["not_resumed"]
    assert codex.turn("hello").outcome == "completed"


def test_the_newest_model_runs_tools_and_usage_sums_its_calls(start, project):
    codex = start(model=NEWEST_MODEL)
    codex.begin("[[run touch made]]")
    assert codex.answer().text == "touch made"
    assert codex.finish().usage == Usage(120, 80, 0, 30, 10)
    assert (project / "made").exists()
    assert codex.items(Assistant)[-1].model == NEWEST_MODEL


def test_changed_and_deleted_files_have_diffs(start, project):
    (project / "kept").write_text("old\n")
    (project / "gone").write_text("bye\n")
    codex = start()
    patch = "*** Begin Patch\n*** Update File: kept\n@@\n-old\n+new\n*** Delete File: gone\n*** End Patch"
    codex.begin(tool("apply_patch", patch))
    patches = {diff.path.rpartition("/")[2]: diff.patch for diff in codex.answer().diffs}
    assert patches == {"kept": "@@ -1 +1 @@\n-old\n+new", "gone": "@@ -1 +0,0 @@\n-bye"}


def test_a_turn_has_one_checklist(start):
    codex = start()
    codex.turn("[[todo first]][[todo second]]")
    [plan] = codex.items(Plan)
    assert ([(step.text, step.status) for step in plan.steps], plan.status) == ([("second", "in_progress")], "done")


def test_compaction_is_noted(start):
    codex = start("model_auto_compact_token_limit = 50")
    codex.turn("one")
    codex.turn("two")
    assert {(each.trigger, each.status) for each in codex.items(Compaction)} == {("auto", "done")}


def test_a_steer_cuts_the_answer_and_keeps_its_start(start):
    codex = start()
    codex.begin("[[say partial]][[gate never]]")
    codex.until(lambda: any(item.text for item in codex.items(Assistant)))
    codex.begin("[[say steered]]", "steer")
    codex.finish()
    answers = [(item.text, item.status) for item in codex.items(Assistant)]
    assert answers == [("partial", "interrupted"), ("steered", "done")]
    assert len(codex.items(Turn)) == 1


def test_a_steer_that_an_interrupt_drops_is_reported(start):
    codex = start()
    codex.begin("[[run touch x]]")
    codex.until(codex.timeline.requests)
    codex.begin("[[say steered]]", "steer")
    codex.call("interrupt")
    codex.finish()
    assert list(codex.timeline.state.steers.failed.values()) == ["The turn ended before Codex read it."]


def test_an_interrupt_before_the_turn_has_an_id(start):
    codex = start()
    codex.begin("[[gate never]]")
    codex.call("interrupt")
    assert codex.finish().outcome == "interrupted"
    assert codex.turn("again").outcome == "completed"


def test_an_interrupt_ends_the_running_command(start):
    codex = start()
    codex.begin("[[run while echo tick; do sleep 0.05; done]]")
    codex.answer()
    codex.until(lambda: "tick" in codex.items(Tool)[0].text)
    shells = [child for child in codex.process.children(recursive=True) if child.name() == "bash"]
    codex.call("interrupt")
    codex.finish()
    assert shells
    assert not psutil.wait_procs(shells, PATIENCE)[1]
    codex.turn("again")
    [call] = codex.items(Tool)
    assert call.status == "interrupted"
    assert "tick" in call.text


def test_a_command_may_end_after_its_turn(start, project):
    codex = start()
    command = "until test -e flag; do sleep 0.05; done; echo late"
    codex.begin(tool("exec_command", {"cmd": command, "yield_time_ms": 250}))
    codex.answer()
    codex.finish()
    (project / "flag").touch()
    codex.until(lambda: codex.items(Tool)[0].status != "open")
    assert [(call.text, call.status) for call in codex.items(Tool)] == [("late\n", "done")]


def test_a_broken_stream_is_retried_and_a_spent_quota_is_named(start):
    codex = start()
    codex.turn("[[say broken]][[flaky 1 500]][[say  and whole]]")
    answers = [(item.text, item.status) for item in codex.items(Assistant)]
    assert answers == [("broken", "interrupted"), ("broken and whole", "done")]
    codex.turn("[[fail 429 usage_limit_reached]]")
    assert [notice.code for notice in codex.items(Notice)] == ["retrying", "quota_spent"]


@pytest.mark.parametrize("model", SPAWN)
def test_a_sub_agent_speaks_and_asks_under_its_call_also_after_the_turn(start, project, model):
    codex = start(model=model)
    codex.begin(spawn(model, "[[run touch by-child]][[say child words]]") + "[[say parent words]]")
    codex.finish()
    request = codex.answer()
    assert codex.timeline.facts.busy
    codex.until(lambda: not codex.timeline.open_items())

    agent, command = codex.items(Tool)
    assert (agent.category, agent.status, agent.parent) == ("agent", "done", None)
    assert agent.title
    assert request.parent == command.parent == agent.id
    words = {item.text: item.parent for item in codex.items(Assistant)}
    assert words == {"parent words": None, "child words": agent.id}
    assert (project / "by-child").exists()
    assert not codex.timeline.facts.busy


@pytest.mark.parametrize(("model", "heard"), [("gpt-5.5", True), (NEWEST_MODEL, False)])
def test_a_sub_agent_hears_why_it_was_denied_or_the_person_is_told(start, scripted, model, heard):
    codex = start(model=model)
    codex.begin(spawn(model, "[[run touch x]]") + "[[say parent words]]")
    codex.answer("deny", reason=f"not under {model}")
    codex.until(lambda: not codex.timeline.open_items())
    assert codex.items(Tool)[-1].status == "denied"
    assert scripted.saw(f"not under {model}") == heard
    assert [notice.code for notice in codex.items(Notice)] == ([] if heard else ["reason_not_sent"])


@pytest.mark.parametrize("model", SPAWN)
def test_an_interrupt_reaches_a_sub_agent(start, model):
    codex = start(model=model)
    codex.turn(spawn(model, "[[run touch x]]") + "[[say parent words]]")
    codex.until(codex.timeline.requests)
    codex.call("interrupt")
    codex.until(lambda: not codex.timeline.open_items())
    assert [item.status for item in codex.items(Tool | Request)] == ["interrupted", "interrupted", "withdrawn"]
    assert not codex.timeline.facts.busy


def test_an_mcp_tool_is_approved_for_the_session_and_its_form_is_questions(start):
    server = {"command": sys.executable, "args": [mcp_form_server.__file__], "required": True}
    codex = start("\n".join(f"mcp_servers.shop.{name} = {json.dumps(value)}" for name, value in server.items()))
    order = tool("mcp__shop.order", {"item": "tea"})
    codex.begin(order + order)
    assert codex.answer("always").text == "item: tea"
    with pytest.raises(InvalidAnswer, match="whole number"):
        codex.answer(answers={"size": ("L",), "count": ("many",)})
    form = codex.answer(answers={"size": ("L",), "count": ("2",)})
    assert {question.id: question.optional for question in form.questions} == {"size": False, "count": True}
    assert codex.answer("deny").questions, "the second call needs no approval"
    codex.finish()
    first, second = codex.items(Tool)
    assert (first.name, first.input, first.status) == ("shop.order", {"item": "tea"}, "done")
    assert json.loads(first.text)["content"] == {"size": "L", "count": 2}
    assert json.loads(second.text)["action"] == "decline"


def test_an_mcp_server_that_does_not_start_is_reported(start):
    codex = start('mcp_servers.broken.command = "/bin/false"')
    codex.until(lambda: codex.items(Notice))
    assert "broken" in codex.items(Notice)[0].text


@pytest.mark.parametrize(("decision", "granted"), [("once", True), ("deny", False)])
def test_further_permissions(start, decision, granted):
    codex = start("features.request_permissions_tool = true")
    codex.begin(tool("request_permissions", {"reason": "to fetch", "permissions": {"network": {"enabled": True}}}))
    request = codex.answer(decision)
    assert (request.title, request.text) == ("Grant permissions: to fetch", 'network: {"enabled":true}')
    codex.finish()
    assert ('"enabled":true' in codex.items(Assistant)[-1].text) == granted


def test_a_steer_that_comes_after_its_turn_starts_another_and_is_not_taken_back(start):
    codex = start()
    codex.turn("first")
    codex.call("steer", Prompt("late", "[[say second]]"))
    codex.until(lambda: len(codex.items(Turn)) == 2)
    assert codex.items(Assistant)[-1].text == "second"
    assert codex.timeline.state.steers == SteersState()
