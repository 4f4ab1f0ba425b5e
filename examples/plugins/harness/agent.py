"""Parrot repeats a prompt, or acts out the [[verb argument]] steps in it. It runs nothing and writes no file.

Each line of its protocol is a word and a JSON value.
"""

import json
import queue
import re
import sys
import threading
import uuid

inbox = queue.Queue()


class Stopped(Exception):
    pass


def send(word, value=None):
    print(word, json.dumps(value), flush=True)


def listen():
    for line in sys.stdin:
        word, _, value = line.partition(" ")
        inbox.put((word, json.loads(value)))


def wait(seconds=None):
    try:
        word, value = inbox.get(timeout=seconds)
    except queue.Empty:
        return None
    if word == "STOP":
        raise Stopped
    return value


def pretend(kind, argument, allowed):
    send("CALL", [kind, argument])
    if (kind, argument) not in allowed:
        send("MAY", [kind, argument])
        if (decision := wait()) == "deny":
            return send("DENIED")
        if decision == "always":
            allowed.add((kind, argument))
    send("RESULT", f"Pretended: {argument}")
    return send("SAY", f"I would {kind} {argument}.")


def act(prompt, allowed):
    for verb, argument in re.findall(r"\[\[(\w+) (.*?)\]\]", prompt, re.DOTALL) or [("say", prompt)]:
        if verb in ("run", "write"):
            pretend(verb, argument, allowed)
        elif verb == "ask":
            send("ASK", [argument, ["Red", "Blue"]])
            send("SAY", f"You chose {wait()}.")
        elif verb == "sleep":
            wait(float(argument))
        else:
            send("THINK" if verb == "think" else "SAY", argument)


threading.Thread(target=listen, daemon=True).start()
always = set()
while True:
    word, value = inbox.get()
    if word == "HELLO":
        send("READY", value or uuid.uuid4().hex)
    elif word == "PROMPT":
        try:
            act(value, always)
            send("DONE", len(value.split()))
        except Stopped:
            send("STOPPED")
