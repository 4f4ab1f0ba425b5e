"""The demo agent's process, against the wrapper, with both sides checked against ACP's schema."""

import json
import subprocess

import pytest
from acp import schema

from tests.support.schemas.strict import check_model
from tests.wrappers.acp_peer import Peer
from wrappers.demo import DEMO
from wrappers.timeline.items import Answer, Assistant, Notice, Plan, Reasoning, Tool, Turn

MESSAGES = {
    "session/update": schema.SessionNotification,
    "session/request_permission": schema.RequestPermissionRequest,
    "elicitation/create": schema.CreateFormSessionElicitationRequest,
}
RESULTS = {
    "initialize": schema.InitializeResponse,
    "session/new": schema.NewSessionResponse,
    "session/prompt": schema.PromptResponse,
}


@pytest.fixture
def play(tmp_path):
    peer = Peer(DEMO, str(tmp_path))
    command = [DEMO.program, *DEMO.launch(peer.start, {}).arguments]

    def relay(until):
        nonlocal relayed
        while not until():
            agent.stdin.writelines(json.dumps(message).encode() + b"\n" for message in peer.written[relayed:])
            agent.stdin.flush()
            relayed = len(peer.written)
            message = json.loads(agent.stdout.readline())
            if "method" in message:
                check_model(MESSAGES[message["method"]], message["params"])
            elif "result" in message:
                check_model(RESULTS[peer.last_call["method"]], message["result"])
            peer.send(**message)
            if peer.timeline.requests():
                peer.answer(Answer(answers={"choice": ("Blue",)}))

    def play(prompt):
        relay(lambda: peer.timeline.facts.ready)
        peer.prompt(prompt)
        relay(lambda: not peer.timeline.in_turn)
        return peer

    relayed = 0
    with subprocess.Popen(command, cwd=tmp_path, env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        yield play
    assert agent.returncode == 0


def test_any_prompt_gets_the_tour(play):
    peer = play("hello")
    assert "scripted demo" in peer.items(Assistant)[0].text
    assert len(peer.items(Reasoning)) == 1
    assert [step.status for step in peer.items(Plan)[0].steps] == ["completed", "completed"]
    assert "only pretended" in peer.items(Tool)[0].text
    assert any("outcome" in message.get("result", {}) for message in peer.written)


def test_it_only_pretends(play, tmp_path):
    peer = play("[[run touch made]] [[write written text]] [[ask Which?]]")
    assert [tool.status for tool in peer.items(Tool)] == ["done", "done"]
    assert peer.items(Assistant)[-1].text == "result: Blue"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("script", ["[[dance]]", "[[stream many]]", "[[sleep inf]]"])
def test_a_wrong_script_fails_only_its_turn(play, script):
    play(script)
    peer = play("[[say fine]]")
    assert "The script is wrong" in peer.items(Notice)[0].text
    assert [turn.outcome for turn in peer.items(Turn)] == ["failed", "completed"]
