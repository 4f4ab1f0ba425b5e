"""Compaction, retraction, messages to the person and questions, on the real agents and through the CLI."""

import json
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.waiting import until
from tests.wrappers.test_claude import tool
from tests.wrappers.test_codex import NEWEST_MODEL
from wrappers.forms import filled
from wrappers.timeline.items import Answer, Assistant
from wrappers.timeline.operations import Remove
from wrappers.timeline.retraction import retract, trace
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import InvalidAnswer

SECRET = "correct horse"


def asked(text, **fields):
    options = [{"label": label, "description": label} for label in ("Red", "Green", "Blue")]
    return {"question": text, "header": "Colour", "options": options, **fields}


def test_claude_addresses_the_person_and_compacts(host, model):
    host.environment["CLAUDE_CODE_BRIEF"] = "1"
    host.restart()
    (host.project / "report.md").write_text("# Tides")
    ran = host.cli("run", "claude", tool("SendUserMessage", message="Done", attachments=["report.md"], status="normal"))
    assert ran.stdout.startswith(f"Done\n[{host.project}/report.md]\n")
    [session] = [each["id"] for each in host.get("/sessions")]
    assert (host.texts(session, "message"), host.items(session, "tool")) == (["Done"], [])

    done = host.cli_json("compact", session)
    assert (done["text"], done["trigger"], done["tokens_before"]) == ("scripted summary", "manual", 200)
    assert host.summary(session)["agent"]["context_used"] == done["tokens_after"]
    assert "tokens after -> scripted summary" in host.cli("log", session).stdout
    model.before_summary("[[fail 400]]")
    assert "Compaction failed: API Error: 400" in host.cli("compact", session, status=1).stderr
    assert [item["kind"] for item in host.items(session)[-6:]] == ["user", "compaction", "turn"] * 2


def test_claude_compacts_by_itself(host):
    host.environment["CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"] = "0.01"
    session = host.restart().run("claude", "[[say one]]")
    host.send(session, "[[say two]]")
    host.send(session, "[[say three]]")
    host.wait(session)
    outcomes = [(each["trigger"], each["status"], each["text"]) for each in host.items(session, "compaction")]
    assert outcomes[0] == ("auto", "failed", ""), "one prompt is too little"
    assert outcomes[-1] == ("auto", "done", "scripted summary")
    assert host.texts(session) == ["one", "two", "three"]


def test_claude_retracts_what_was_saved_before_a_restart(host, model):
    session = host.run("claude", "[[say oops]][[think on]][[gate go]][[botch]]")
    until(lambda: [item["status"] for item in host.items(session, "assistant")] == ["done"])
    [saved] = host.items(session, "assistant")
    host.restart()
    model.open("go")
    host.wait(session)
    assert saved["id"] not in [item["id"] for item in host.restart().items(session)]
    assert host.texts(session) == ["oops"], "of its three attempts, it keeps the last"
    assert "took back" in host.cli("run", "claude", "[[say oops]][[botch]]", status=1).stderr


def test_claude_asks_several_questions_across_a_restart(host):
    questions = [asked("One?", multiSelect=False), asked("Some?", multiSelect=True), asked("Own?", multiSelect=False)]
    session = host.run("claude", tool("AskUserQuestion", questions=questions))
    assert host.wait(session) == "requires_action"
    [request] = host.restart().summary(session)["requests"]
    assert "-> Red; Green, Blue; Teal" in host.cli("answer", session, "red", "green,blue", "Teal").stdout
    host.wait(session)
    assert all(f'="{given}"' in host.texts(session)[-1] for given in ("Red", "Green, Blue", "Teal"))
    stale = host.api.post(f"/sessions/{session}/answer", json={"request": request, "decision": "deny"})
    assert stale.json()["code"] == "no_request"


def test_codex_asks_without_waiting(host, model):
    questions = [{"title": "Which colour?", "options": ["Red", "Blue"]}, {"title": "Why?"}]
    ask = tool("request_user_input_async", questions=questions)
    script = tool("send_message_to_user_async", message="Halfway") + ask + "[[say carried on]]"
    ran = host.cli("run", "codex", script, "--model", NEWEST_MODEL)
    assert ran.stdout == "Halfway\ncarried on\n"
    assert "Which colour? [Red / Blue]" in ran.stderr
    [entry] = host.restart().get("/inbox")
    session = entry["session"]["id"]
    assert (entry["kind"], entry["request"]["blocking"], host.wait(session)) == ("question", False, "idle")

    host.send(session, ask + "[[gate go]]")
    until(lambda: len(host.summary(session)["requests"]) == 2)
    assert host.summary(session)["state"] == "running"
    host.cli("answer", session, "blue", "the sea", "--request", entry["item"])
    model.open("go")
    assert host.wait(session) == "idle"
    assert host.texts(session)[-1] == "echo: > Which colour?\n\nBlue\n\n> Why?\n\nthe sea"
    host.cli("deny", session)
    assert [request["status"] for request in host.items(session, "request")] == ["answered", "denied"]
    assert (len(host.items(session, "user")), host.summary(session)["unknown_records"]) == (3, {})


def test_a_secret_answer_is_not_kept_even_if_the_model_repeats_it(host, model):
    ask = tool("message_user.request_user_input", questions=[asked("Passphrase?", id="word", isSecret=True)])
    session = host.run("codex", f"{ask}[[gate go]][[run true]][[say It is {SECRET[:7]}]][[say {SECRET[7:]}]]")
    assert host.wait(session) == "requires_action"
    assert "-> [redacted]" in host.cli("answer", session, "-", input=f"{SECRET}\n").stdout
    until(lambda: model.saw(SECRET))
    host.restart()
    model.open("go")
    if host.wait(session) == "requires_action":
        host.cli("approve", session)
    host.until_said(session, "It is [redacted]")
    host.cli("close", session)
    assert [path for path in host.home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()] == []


def test_opencode_compacts_by_itself_and_removes_messages(host, model):
    config = Path(host.environment["HOME"], ".config/opencode/opencode.json")
    session = host.run("opencode", "[[think hmm]][[say first]][[todo Look]]")
    host.wait(session)
    http = json.loads(next(host.home.glob("runs/*/launch.json")).read_text())["http"]
    url = f"http://127.0.0.1:{http['port']}/session/{host.summary(session)['agent']['conversation']}/message"
    with httpx.Client(headers={"authorization": http["authorization"]}) as opencode:
        opencode.delete(f"{url}/{opencode.get(url).json()[1]['info']['id']}").raise_for_status()
    until(lambda: not host.items(session, "tool"), lambda: host.items(session))
    assert [item["kind"] for item in host.items(session)] == ["user", "plan", "assistant", "turn"]

    host.cli("close", session)
    config.write_text(config.read_text().replace('"context": 200000', '"context": 8100'))
    model.before_summary("[[gate go]]")
    host.send(session, "again")
    until(lambda: host.items(session, "compaction"), lambda: host.items(session))
    host.kill()
    model.open("go")
    host.start()
    until(lambda: host.items(session, "compaction")[0]["status"] == "done")
    first = host.items(session, "compaction")[0]
    assert (first["trigger"], first["text"]) == ("auto", "<summary>scripted summary</summary>")


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["open", "done", "retract"]))))
def test_retracting_removes_each_item_of_a_message_once(steps):
    timeline, kept, gone = Timeline(TimelineState()), {}, []
    for place, (source, step) in enumerate(steps):
        if step == "retract":
            retract(timeline, [source])
            gone += kept.pop(source, [])
        else:
            kept.setdefault(source, []).append(timeline.put(str(place), Assistant("words", step)))
            trace(timeline, source, kept[source][-1])
    assert [each.id for each in timeline.take_operations() if isinstance(each, Remove)] == gone
    assert not {item.id for item in timeline.open_items().values()} & set(gone)


def test_a_form_checks_lengths_and_names_its_options():
    fields = {
        "code": {"type": "string", "minLength": 2, "maxLength": 3},
        "size": {"type": "string", "enum": ["s"], "enumNames": ["Small"]},
    }
    assert filled(fields, Answer(answers={"code": ("ab",), "size": ("Small",)})) == {"code": "ab", "size": "s"}
    for code, why in (("a", "at least 2"), ("abcd", "at most 3")):
        with pytest.raises(InvalidAnswer, match=why):
            filled(fields, Answer(answers={"code": (code,)}))
