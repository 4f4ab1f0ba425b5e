"""The stand-in of the tests, with as much more of Claude Code as the peers need: its flags, and its transcript.

A prompt holds ``VERB COUNT RATE``, where the verb is ``records``, ``deltas`` or ``steps`` (records between tool calls).
"""

import json
import os
import re
import sys
import time
import uuid
from pathlib import Path

from tests.support import stand_in
from tests.support.stand_in import emit, message, paced_texts

TEXT_BYTES = 200
MODEL = "claude-sonnet-4-5"
ABOUT = {
    "--version": "2.1.199 (Claude Code)",
    "--help": '--name <name>\n--permission-mode <mode> (choices: "default", "acceptEdits", "plan")',
    "auth": '{"loggedIn":true,"authMethod":"none"}',
}
HANDSHAKE = {
    "commands": [],
    "agents": [],
    "account": {},
    "models": [{"value": MODEL, "displayName": "Stand-in", "description": ""}],
    "output_style": "default",
    "available_output_styles": ["default"],
}


class Transcript:
    def __init__(self, home: Path, cwd: str, conversation: str) -> None:
        self.path = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", cwd) / f"{conversation}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.file = self.path.open("a", buffering=1)
        self._head = {"parentUuid": None, "isSidechain": False, "cwd": cwd, "sessionId": conversation}

    def add(self, said: dict, record: str | None = None) -> None:
        stamp, record = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime()), record or str(uuid.uuid4())
        line = {**self._head, "type": said["role"], "message": said, "uuid": record, "timestamp": stamp}
        self.file.write(json.dumps(line, separators=(",", ":")) + "\n")
        self._head["parentUuid"] = record


def text_message(text: str) -> dict:
    return message({"type": "text", "text": text}) | {"model": MODEL}


def tool_messages(output: str) -> tuple[dict, dict]:
    call = {"type": "tool_use", "id": f"toolu_{os.urandom(8).hex()}", "name": "Bash", "input": {"command": "make"}}
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
    return message(call) | {"model": MODEL}, {"role": "user", "content": [result]}


def _answer(prompt: str, transcript: Transcript) -> None:
    def say(said: dict) -> None:
        transcript.add(said, emit(type=said["role"], message=said))

    def event(kind: str, **fields: object) -> None:
        emit(type="stream_event", event={"type": kind, **fields})

    [(verb, count, rate), *_] = re.findall(r"(records|deltas|steps) (\d+) (\d+)", prompt)
    texts = paced_texts(int(count), int(rate), TEXT_BYTES)
    if verb != "deltas":
        for text in texts:
            for said in (text_message(text), *(tool_messages("done") if verb == "steps" else ())):
                say(said)
        return
    head, pieces = text_message(""), []
    event("message_start", message=head | {"content": []})
    event("content_block_start", index=0, content_block=head["content"][0])
    for text in texts:
        pieces.append(text)
        event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})
    say(text_message("".join(pieces)) | {"id": head["id"]})
    event("content_block_stop", index=0)
    event("message_stop")


def _turn(record: dict, transcript: Transcript) -> None:
    def state(name: str) -> None:
        if "CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS" in os.environ:
            emit(type="system", subtype="session_state_changed", state=name)

    state("running")
    transcript.add(record["message"], record.get("uuid"))
    empty = {"tools": [], "mcp_servers": [], "slash_commands": []}
    emit(type="system", subtype="init", cwd=os.getcwd(), model=MODEL, permissionMode="default", **empty)
    _answer(json.dumps(record["message"]), transcript)
    totals = {"duration_ms": 1, "num_turns": 1, "total_cost_usd": 0, "usage": stand_in.USAGE, "modelUsage": {}}
    emit(type="result", subtype="success", is_error=False, result="", permission_denials=[], **totals)
    state("idle")


def main() -> None:
    arguments = " ".join(sys.argv[1:])
    if "stream-json" not in arguments:
        return print(next((answer for flag, answer in ABOUT.items() if flag in sys.argv), ""))
    if named := re.search(r"--(?:session-id|resume)[ =](\S+)", arguments):
        stand_in.SESSION = named[1]
    transcript = Transcript(Path.home(), os.getcwd(), stand_in.SESSION)
    for record in map(json.loads, sys.stdin.buffer):
        if record["type"] == "control_request":
            answer = HANDSHAKE if record["request"]["subtype"] == "initialize" else {}
            response = {"subtype": "success", "request_id": record["request_id"], "response": answer}
            emit(type="control_response", response=response)
        elif record["type"] == "user":
            _turn(record, transcript)
    return None


def install(path: Path) -> None:
    root, python = Path(__file__).parents[2], os.path.realpath(sys.executable)
    path.parent.mkdir(parents=True)
    path.write_text(f"#!{python} -IS\nimport sys\nsys.path.append({str(root)!r})\nimport {__name__} as a\na.main()")
    path.chmod(0o755)
