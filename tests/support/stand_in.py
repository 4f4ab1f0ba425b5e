"""A stand-in for Claude Code that starts in milliseconds and writes as fast as it is told to.

A prompt is one of these, and any other is answered with its length and checksum:

    records COUNT RATE SIZE   COUNT whole messages of SIZE bytes, RATE a second (0: flat out)
    deltas COUNT RATE SIZE    the same, as the pieces of one message
    python CODE               runs CODE, with ``emit``, ``say``, ``take`` and ``obey`` at hand
    [[outrider TOOL JSON]]... calls Outrider's tools in turn, and says "result: " and the last result
"""

import json
import os
import random
import sys
import time
import uuid
import zlib

SESSION = str(uuid.uuid4())
USAGE = {"input_tokens": 10, "output_tokens": 5}
CHOSEN = {"mode": "default"}


def emit(**record):
    record |= {"parent_tool_use_id": None, "session_id": SESSION, "uuid": str(uuid.uuid4())}
    sys.stdout.buffer.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
    sys.stdout.buffer.flush()
    return record["uuid"]


def message(*content):
    head = {"id": f"msg_{os.urandom(12).hex()}", "type": "message", "role": "assistant", "model": "stand-in"}
    return {**head, "content": content, "stop_reason": None, "usage": USAGE}


def say(text):
    said = message({"type": "text", "text": text})
    emit(type="assistant", message=said)
    if path := os.environ.get("STAND_IN_TRANSCRIPT"):  # the real one keeps a transcript, which sets its pace
        with open(path, "a") as transcript:
            transcript.write(json.dumps({"type": "assistant", "message": said, "uuid": str(uuid.uuid4())}) + "\n")


def paced_texts(count, rate, size):
    """Each starts with its number and the time at which it was written."""
    start = time.monotonic() + (random.random() / rate if rate else 0)
    for number in range(count):
        if rate:
            time.sleep(max(0, start + number / rate - time.monotonic()))
        yield f"<{number}@{time.time_ns()}> ".ljust(size, "x")


def stream(texts):
    emit(type="stream_event", event={"type": "message_start", "message": message()})
    whole = []
    for text in texts:
        whole.append(text)
        delta = {"type": "text_delta", "text": text}
        emit(type="stream_event", event={"type": "content_block_delta", "index": 0, "delta": delta})
    say("".join(whole))


def take(record=None):
    """Return the text of a prompt, by default the next. A steer is acknowledged."""
    record = record or json.loads(sys.stdin.buffer.readline())
    if "priority" not in record:
        emit(type="command_lifecycle", command_uuid=record["uuid"], state="started")
    return record["message"]["content"]


def outrider(tool, arguments):
    import socket
    from http.client import HTTPConnection

    connection = HTTPConnection("localhost")
    connection.sock = socket.socket(socket.AF_UNIX)
    connection.sock.connect(os.path.realpath(f"{os.environ['OUTRIDER_HOME']}/host.sock"))
    session = os.path.basename(os.environ["OUTRIDER_RUN"]).rpartition(".")[0]
    connection.request("POST", f"/api/v1/sessions/{session}/tools", json.dumps({"tool": tool, "arguments": arguments}))
    reply = json.load(connection.getresponse())
    result = reply.get("result", reply.get("reason"))
    return result if isinstance(result, str) else json.dumps(result, separators=(",", ":"))


def answer(prompt):
    verb, _, rest = prompt.partition("\n\n[Outrider] ")[0].partition(" ")
    if verb == "[[outrider":
        import re

        steps = re.findall(r"\[\[outrider ([\w.-]+) ?(.*?)\]\](?!\])", prompt, re.DOTALL)
        results = [outrider(tool, json.loads(given or "{}")) for tool, given in steps]
        say(f"result: {results[-1]}")
    elif verb == "records":
        for text in paced_texts(*map(int, rest.split())):
            say(text)
    elif verb == "deltas":
        stream(paced_texts(*map(int, rest.split())))
    elif verb == "python":
        exec(rest, globals())
    else:
        say(f"{len(prompt)} {zlib.crc32(prompt.encode())}")


def obey(record):
    """Answer a control request."""
    response = {"subtype": "success", "request_id": record["request_id"]}
    if record["request"]["subtype"] == "set_permission_mode":
        CHOSEN["mode"] = record["request"]["mode"]
        response["response"] = CHOSEN
    emit(type="control_response", response=response)


def main():
    for line in sys.stdin.buffer:
        record = json.loads(line)  # as with the real one, half a line is fatal
        if record["type"] == "control_request":
            obey(record)
        elif record["type"] == "user":
            emit(type="system", subtype="init", model="stand-in", permissionMode=CHOSEN["mode"])
            answer(take(record))
            emit(type="result", subtype="success", is_error=False, usage=USAGE)


def install(folder):
    """Put the stand-in into ``folder`` as ``claude``, and return a whole environment that finds it."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(__file__) as source:
        (folder / "claude").write_text(f"#!{os.path.realpath(sys.executable)} -IS\n{source.read()}")
    (folder / "claude").chmod(0o755)
    return {"PATH": f"{folder}:/usr/bin:/bin", "HOME": str(folder), "LANG": "C.UTF-8"}


if __name__ == "__main__":
    main()
