"""What fuzzing has found, each in its smallest form."""

import io
import re
import tarfile

import pytest

from actors.drafts.merge import merge_text
from actors.ledger.prices import load_prices
from actors.session.labels import labelled
from actors.workflows.plan import Step
from bus.messages import Refusal
from gateway.backup.contents import END, MANIFEST, BackupError
from gateway.backup.restoring import unpack_archive
from gateway.config import load_config
from gateway.home import StartupError
from tests.fuzz.mutation import encoded
from tests.fuzz.player import Player
from tests.fuzz.recording import HARNESSES
from tests.fuzz.target import cpu_limit
from tests.fuzz.text_targets import patched
from tests.fuzz.wrapper_targets import assert_sound
from wrappers.agent_json import MAX_DEPTH, read_json
from wrappers.codex.review import as_markdown
from wrappers.codex.servers import server_changed
from wrappers.gemini.wrapper import ARGUMENT_NAMES, _plain
from wrappers.plugin.manifest import BadPlugin
from wrappers.plugin.reading import read_manifest
from wrappers.prompt import Prompt
from wrappers.timeline.charges import Charge
from wrappers.timeline.diffs import diff_between
from wrappers.timeline.items import SubAgent, Tool

MANY = 100_000
USAGE = {"totalTokens": 1, "inputTokens": "1", "cachedInputTokens": 0, "outputTokens": 0, "reasoningOutputTokens": 0}
TOOL_CALL = {"toolCall": {"toolCallId": "c"}, "options": [{"optionId": "o", "kind": "allow_once", "name": "Yes"}]}


def player_of(name):
    return Player(HARNESSES[name], "/project")


def notification(method, **params):
    return {"method": method, "params": {"threadId": "t", **params}}


@pytest.mark.parametrize(
    ("name", "call", "record"),
    [
        ("codex", "config/read", {"id": 1, "result": {"config": {"model": 5}}}),
        ("codex", "thread/start", {"id": 1, "result": {"thread": {"id": None}}}),
        (
            "codex",
            "model/list",
            {"id": 1, "result": {"data": [{"model": "m", "displayName": "M", "description": None}]}},
        ),
        ("codex", None, notification("turn/started", turn={"id": 5})),
        ("codex", None, notification("turn/completed", turn={"id": {}})),
        ("codex", None, notification("thread/status/changed", threadId=None, status={"type": "active"})),
        (
            "codex",
            None,
            notification(
                "thread/tokenUsage/updated", turnId="u", tokenUsage={"last": USAGE, "total": {"totalTokens": 0.5}}
            ),
        ),
        (
            "claude",
            None,
            {"type": "stream_event", "event": {"type": "message_start", "message": {"id": "m", "model": 5}}},
        ),
        ("demo", None, {"id": 0.5, "method": "session/request_permission", "params": TOOL_CALL}),
    ],
)
def test_a_value_of_the_wrong_type_is_counted_and_not_saved(name, call, record):
    player = player_of(name)
    if call:
        player.wrapper.call(call, {})
    player.play("line", encoded(record))
    assert_sound(player)
    assert any(kind.startswith("malformed") for kind in player.timeline.state.unknown)


def test_an_absurd_figure_is_unknown():
    player = player_of("demo")
    player.timeline.learn(context_used=2**64, context_size=9, cost_usd=float("inf"))
    player.timeline.charge(Charge("key", 1, None, input=-(2**64), output=2))
    with pytest.raises(ValueError, match="time"):
        player.timeline.charge(Charge("late", 2**64, None))
    facts, [charge] = player.timeline.facts, player.timeline.unsaved_charges
    assert (facts.context_used, facts.context_size, facts.cost_usd) == (None, 9, None)
    assert (charge.input, charge.output) == (None, 2)
    assert_sound(player)


def test_claude_remembers_no_absurd_figure_of_a_request():
    player = player_of("claude")
    message = {"id": "m", "model": "m", "usage": {"input_tokens": 1e308, "output_tokens": 1}}
    player.play("line", encoded({"type": "stream_event", "event": {"type": "message_start", "message": message}}))
    assert [(charge.input, charge.output) for charge in player.wrapper.state.unsettled.values()] == [(None, 1)]
    assert_sound(player)


def test_nesting_is_refused_long_before_it_could_fail_a_checkpoint():
    assert read_json(b"[" * MAX_DEPTH + b"]" * MAX_DEPTH)
    assert read_json(b"[" * (MAX_DEPTH + 1) + b"]" * (MAX_DEPTH + 1)) is None
    assert len(read_json(encoded([{"text": "[{"}] * 10 * MAX_DEPTH))) == 10 * MAX_DEPTH


def test_an_approval_over_http_is_shown_though_it_has_half_a_character():
    player = player_of("opencode")
    player.timeline.begin_turn()
    asked = {
        "id": "p",
        "sessionID": "s",
        "permission": "bash",
        "patterns": ["echo \ud83d"],
        "always": [],
        "metadata": {},
    }
    player.play("event", encoded({"payload": {"type": "permission.asked", "properties": asked}}))
    assert [request.text for request in player.timeline.requests().values()] == ["echo \ufffd"]


def test_a_sub_agent_with_an_impossible_id_has_done_no_work(tmp_path):
    (tmp_path / "one" / "subagents").mkdir(parents=True)
    call = Tool("Agent", agent=SubAgent("a" * 300))
    assert not list(HARNESSES["claude"].store_reader({}).work_of(str(tmp_path / "one.jsonl"), call, 0))


SLOW_ONCE = {
    "review": lambda: as_markdown("- a — /" * MANY, "/"),
    "mcp error": lambda: server_changed(
        player_of("codex").timeline, {"name": "a", "status": "failed", "error": "MCP client for `" * MANY}
    ),
    "tool title": lambda: ARGUMENT_NAMES.sub("", ")" * MANY + "."),
    "api error": lambda: _plain('{"error"' * MANY),
    "notification": lambda: labelled(Prompt("p", "<" + "\n" * MANY, notification=True)),
    "workflow prompt": lambda: Step(key="a", prompt="{" * MANY).references,
}


@pytest.mark.parametrize("name", SLOW_ONCE)
def test_a_search_is_linear(name):
    with cpu_limit():
        SLOW_ONCE[name]()


def test_a_comparison_of_data_that_repeats_itself_is_bounded():
    rows = [f"row {number // 2 % 100}" if number % 2 else "old" for number in range(2_500)]
    old = "\n".join(rows)
    draft = "".join(f"{chr(0x4E00 + number % 100)}," for number in range(2_000))
    with cpu_limit(1):
        patch = diff_between("data", old, new := old.replace("old", "new")).patch
        merged = merge_text(draft, draft.replace(",", ";"), draft + "!")
    assert patched(old, patch) == new.splitlines()
    assert merged == draft.replace(",", ";") + "!"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = " + "9" * 5_000, "a number has too many digits"),
        ("a = " + "[" * 5_000, "nested too deeply"),
        ("a." * 2_000 + "a = 1", "nested too deeply"),
        ("\nmax_sessions = 0x" + "f" * 20, "line 2: max_sessions: this number is out of range"),
        ("a =\u00a01", "in place of U+00A0 NO-BREAK SPACE"),
        ("a = “b”", "in place of U+201C LEFT DOUBLE QUOTATION MARK"),
        ("```toml\na = 1\n```", "Remove the lines of backticks"),
    ],
    ids=range(7),
)
@pytest.mark.parametrize(("read", "error"), [(load_config, StartupError), (load_prices, Refusal)])
def test_a_mistake_in_toml_is_named(tmp_path, read, error, text, cause):
    (path := tmp_path / "file.toml").write_text(text, "utf-8")
    with pytest.raises(error, match=re.escape(cause)):
        read(path)


@pytest.mark.parametrize(("text", "cause"), [("{“id”: 1}", "U.201C"), ("```json\n{}", "backticks"), ("\n", "is empty")])
def test_a_mistake_in_a_pasted_manifest_is_named(text, cause):
    with pytest.raises(BadPlugin, match=cause):
        read_manifest(text.encode(), {})


def test_a_backup_with_a_link_that_cannot_exist_is_damaged(tmp_path):
    manifest, link = tarfile.TarInfo(MANIFEST), tarfile.TarInfo("drafts/link")
    manifest.size, link.type, link.linkname = len(content := b'{"format": 1}'), tarfile.SYMTYPE, "é\0"
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        tar.addfile(manifest, io.BytesIO(content))
        tar.addfile(link)
        tar.addfile(tarfile.TarInfo(END))
    with pytest.raises(BackupError, match=r"damaged.*null"):
        unpack_archive(io.BytesIO(archive.getvalue()), tmp_path)
