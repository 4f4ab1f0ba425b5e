"""Holds the wrapper against Claude Code's type declarations. It covers what no script can provoke."""

import pytest

from tests.support.schemas import claude
from tests.wrappers.claude_peer import ClaudePeer, least_records
from wrappers.claude.settings import MODES, rules_of
from wrappers.timeline.items import Answer, Notice, Plan, Request


@pytest.fixture
def peer():
    peer = ClaudePeer()
    peer.result()
    peer.result(applied={"model": "usual"})
    return peer.prompt()


def test_every_record_is_read_with_only_its_required_fields(peer):
    for record in least_records():
        peer.send(**record | {"usage": {}})  # a mapped type, which loses the types of its fields on the way to JSON
    assert not peer.timeline.state.unknown


def test_every_request_is_put_to_the_person_or_refused(peer):
    for subtype in claude.controls():
        peer.ask(subtype)
        if subtype in ("can_use_tool", "elicitation"):
            peer.answer(Answer())
        else:
            assert subtype in peer.items(Notice)[-1].text
        assert peer.written[-1]["response"]["request_id"] == str(len(peer.written) - 1)


def test_every_mode_but_the_bypass_is_offered():
    modes = claude.protocol().definitions["PermissionMode"]["enum"]
    assert {mode.value for mode in MODES} == set(modes) - {"bypassPermissions"}


def test_a_sub_agents_fallback_leaves_the_sessions_model(peer):
    for scope, model in (("local", "usual"), ("session", "other")):
        peer.record("system", "model_refusal_fallback", scope=scope, fallback_model="other")
        assert peer.timeline.facts.model == model


def test_a_warning_shows_as_one_and_housekeeping_not_at_all(peer):
    peer.record("system", "task_notification", skip_transcript=True)
    peer.record("system", "informational", level="warning")
    assert [notice.level for notice in peer.items(Notice)] == ["warning"]


def test_a_rule_that_managed_settings_overrule_is_not_listed():
    entry = {"behavior": "deny", "source": "userSettings"}
    rules = [entry | {"rule": "Read"}, entry | {"rule": "Bash", "notInEffect": True}]
    assert [rule.text for rule in rules_of({"rules": rules, "workspaceDirectories": []})] == ["Read"]


def test_an_edit_of_a_notebook_shows_what_it_would_write(peer):
    peer.ask("can_use_tool", tool_name="NotebookEdit", input={"notebook_path": "a.ipynb", "new_source": "run()"})
    assert "+run()" in peer.items(Request)[0].diffs[0].patch


def test_an_update_that_failed_leaves_the_checklist(peer):
    peer.call_tool("TaskUpdate", taskId="7", status="completed")
    result = {"type": "tool_result", "tool_use_id": "TaskUpdate", "content": "Task not found"}
    peer.record("user", message={"content": [result]}, tool_use_result={"success": False})
    assert not peer.items(Plan) and not peer.timeline.open_items()
