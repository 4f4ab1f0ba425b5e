"""What the agents say of themselves, in a file that Outrider never sees.

A prompt is named ``p7``, and its tokens ``p7a.0``, ``p7a.1`` and so on, then ``p7b.0`` after a tool call. The result of
the run with the prompt ``p7`` is named ``r7``. An output is noted before it is written, and by the stand-in again
afterwards, as certain. So only what a dying agent noted last is in doubt.
"""

import json
import os
import re

from tests.model.script import Event, Player

VARIABLE = "CHAOS_TESTIMONY"
TOKEN = re.compile(r"p\d+[ab]\.\d+")
_NAME = re.compile(r"(p\d+)a\.\]\]|Run (r\d+) attempt")


def names_in(text):
    """The prompts and results that a text brings to an agent."""
    return [prompt or result for prompt, result in _NAME.findall(text)]


def prompt_of(token):
    return token.partition(".")[0][:-1]


class Witness(Player):
    """Plays the scripts for the stand-in and for the scripted model alike."""

    def __init__(self, path):
        super().__init__()
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def note(self, *entry):
        os.write(self._file, f"{json.dumps(entry)}\n".encode())

    def hear(self, text):
        for name in names_in(text):
            self.note("heard", name)

    def play(self, exchange):
        if "[[" not in exchange.prompt:  # an echo could repeat a child's tokens
            yield Event("text", "Noted.")
            return
        for event in super().play(exchange):
            if event.kind == "text" and (token := TOKEN.search(event.value)):
                self.note("token", token[0], False)
            yield event


class ModelWitness(Witness):
    def play(self, exchange):
        if not exchange.results:
            self.hear(exchange.prompt)
        return super().play(exchange)
