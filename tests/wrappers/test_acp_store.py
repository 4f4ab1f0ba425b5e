"""``session/list`` and the replay of ``session/load``, on OpenCode as a generic agent and on agents that misbehave."""

import subprocess
import sys

import psutil
import pytest

from tests.support.schemas import acp
from wrappers.acp import acp_harness, store, visit
from wrappers.acp.visit import VisitFailed
from wrappers.timeline.items import Assistant, Tool, Turn, User

AGENT = """
import json, os, sys
print(os.getpid(), file=open(sys.argv[1], "a"), flush=True)
for line in sys.stdin:
    call = json.loads(line)
    result = {"agentCapabilities": {"sessionCapabilities": %r}}
    if call["method"] == "session/list":
        %s
    print(json.dumps({"id": call["id"], "result": result}), flush=True)
"""
PAGES = """\
n = int(call["params"].get("cursor", 0)); \
result = {"sessions": [{"sessionId": f"s{n}", "cwd": "/p"}, {"cwd": 1}], "nextCursor": str(min(n + 1, 2))}"""


@pytest.fixture(autouse=True)
def all_that_is_sent_fits_the_schema(monkeypatch):
    write = visit.Listener.write

    def checked(listener, record):
        acp.check(record)
        write(listener, record)

    monkeypatch.setattr(visit.Listener, "write", checked)


@pytest.fixture
def starts(tmp_path):
    return tmp_path / "starts"


def reader_of(starts, listing="pass", capabilities=None):
    code = AGENT % ({"list": {}} if capabilities is None else capabilities, listing)
    return acp_harness("own", "Own", [sys.executable, "-I", "-c", code, str(starts)]).store_reader({})


def test_opencode_as_a_generic_agent(tmp_path, environment):
    (project := tmp_path / "project").mkdir()
    command = ["opencode", "run", "--title", "Tides", "[[say before]][[run echo shown]][[say after]]"]
    subprocess.run(command, cwd=project, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    reader = acp_harness("own", "Own", ["opencode", "acp"]).store_reader(environment)

    [entry] = reader.scan()
    description = reader.describe(entry)
    assert (description.cwd, description.title) == (str(project), "Tides")
    prompt, before, call, after, turn = items = list(reader.forwards(entry.key))
    assert list(map(type, items)) == [User, Assistant, Tool, Assistant, Turn]
    assert "[[run echo shown]]" in prompt.text and (before.text, after.text) == ("before", "after")
    assert (call.status, call.text.strip(), turn.first_item) == ("done", "shown", prompt.id)
    assert list(reader.backwards(entry.key, after.id)) == [call, before, prompt]
    assert not reader.unknown


def test_pages_are_followed_and_the_list_is_kept(starts):
    reader = reader_of(starts, PAGES)
    assert [entry.key for entry in reader.scan()] == [entry.key for entry in reader.scan()] == ["s0", "s1", "s2"]
    assert len(starts.read_text().split()) == 1 and "malformed session" in reader.unknown
    with pytest.raises(VisitFailed, match="does not replay"):
        reader.forwards("s0")


@pytest.mark.parametrize(("capabilities", "expected"), [({}, 1), ({"list": {}}, 2)])
def test_only_an_agent_that_lists_is_asked_again(starts, monkeypatch, capabilities, expected):
    monkeypatch.setattr(store, "FRESH_SECONDS", 0)
    reader = reader_of(starts, capabilities=capabilities)
    assert reader.scan() == reader.scan() == []
    assert len(starts.read_text().split()) == expected


def test_an_agent_that_is_not_installed_has_no_conversations():
    assert acp_harness("own", "Own", ["no-such-agent"]).store_reader({"PATH": "/usr/bin"}).scan() == []


@pytest.mark.parametrize(
    ("listing", "patience", "reason"),
    [
        ("continue", 1, "did not answer"),
        ("sys.exit()", 20, "ended without answering session/list"),
        ("while True: sys.stdout.write('x' * 65536)", 20, "over 32 MiB"),
    ],
)
def test_an_agent_that_misbehaves_is_ended_and_left_alone(starts, monkeypatch, listing, patience, reason):
    monkeypatch.setattr(visit, "PATIENCE", patience)
    reader = reader_of(starts, listing)
    for _ in range(2):
        with pytest.raises(VisitFailed, match=reason):
            reader.scan()
    [pid] = starts.read_text().split()
    assert not psutil.pid_exists(int(pid))
