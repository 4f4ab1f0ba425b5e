"""An agent's question to the person, through Outrider's tool."""

import json
import subprocess

from tests.support.host import OUTRIDER
from tests.support.waiting import until


def script(host, session, question):
    command = [OUTRIDER, "tool", "ask", f"question={question}", "--session", session]
    asking = subprocess.Popen(
        command, env=host.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    until(lambda: host.summary(session)["questions"])
    return asking


def notifications(host, session):
    return [item["text"] for item in host.items(session, "user") if item["by_outrider"]]


def test_an_answer_comes_once_by_the_call_or_as_a_notification(stand_in_host):
    host = stand_in_host
    session = host.run("claude", f"[[outrider ask {json.dumps({'question': 'Which?', 'choices': ['Red', 'Blue']})} ]]")
    assert host.wait(session) == "requires_action"
    assert [entry["kind"] for entry in host.get("/inbox")] == ["question"]
    host.cli("answer", session, "blue")
    host.until_said(session, "The user answered: Blue")
    assert host.wait(session) == "idle"

    asking = script(host, session, "Ship it?")
    host.restart()
    asking.communicate()
    assert host.wait(session) == "requires_action"
    host.cli("deny", session, "--reason", "Not today.")
    host.restart()
    assert host.wait(session) == "idle"
    assert notifications(host, session) == ["You asked: Ship it?\nThe user declined to answer. Not today."]

    asking = script(host, session, "Now?")
    (host.home / "die-at").write_text("with an answer saved")
    host.cli("answer", session, "now", status=None)
    assert "now" not in asking.communicate()[0].split()
    host.restart()
    until(lambda: notifications(host, session)[1:] == ["You asked: Now?\nThe user answered: now"])
    assert host.wait(session) == "idle"

    asking = script(host, session, "Still there?")
    host.cli("stop", session)
    assert asking.communicate()[0].startswith("Error: ")
    assert host.items(session, "request")[-1]["status"] == "withdrawn"


def test_a_terminal_gets_a_missed_answer_by_asking_again(stand_in_host):
    host = stand_in_host
    session = host.run("shell")
    with script(host, session, "Which?") as asking:
        asking.kill()
    host.cli("answer", session, "this one")
    until(lambda: host.summary(session)["notifications"])
    assert host.cli("tool", "ask", "question=Which?", "--session", session).stdout == "The user answered: this one\n"
    assert host.summary(session)["notifications"] is None


def test_a_real_agents_question_outlasts_its_cut_call(host, model):
    session = host.run("codex", '[[outrider ask {"question": "Which colour?"}]]')
    assert host.wait(session) == "requires_action"
    host.restart()
    until(lambda: host.items(session, "turn"))
    host.cli("answer", session, "mauve")
    assert host.wait(session) == "idle"
    assert model.times_prompted("The user answered: mauve") == 1
