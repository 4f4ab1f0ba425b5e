"""Asks the person at the terminal about a request, while the session goes on streaming."""

import os
import select
import sys
import termios

import click

from frontend.cli.answers import values_of
from frontend.cli.api import Json
from frontend.cli.describe import question, request_title
from frontend.cli.output import plain

KEY_OF = {"once": "y", "always": "a", "deny": "n"}
WORDS = {"yes": "y", "always": "a", "no": "n"}


class Asking:
    """Never blocks on input, since the request may be settled from the page at any moment."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self._answers: dict[str, list[str]] = {}
        self._typed = b""
        if sys.stdin.isatty():  # what was typed before the request was shown is not an answer to it
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        patches = [
            part for diff in request["diffs"] for part in (diff["path"], diff["patch"]) if part != request["text"]
        ]
        click.secho(plain(request_title(request)), bold=True, err=True)
        if details := "\n".join(filter(None, [request["text"], *patches])):
            click.echo(plain(details), err=True)
        self.begin()

    def begin(self) -> None:
        self._answers = {}
        self._prompt()

    def poll(self) -> Json | None:
        """Return the answer if it is complete. Raises ``EOFError`` when standard input has ended."""
        while select.select([sys.stdin], [], [], 0)[0]:
            byte = os.read(sys.stdin.fileno(), 1)  # unbuffered, since the next line is for the next request
            if not byte and not self._typed:
                raise EOFError
            self._typed += byte
            if byte in (b"\n", b""):
                line, self._typed = self._typed.decode(errors="replace").strip(), b""
                if answer := self._take(line):
                    return {"request": self.request["id"], **answer}
                self._prompt()
        return None

    def end(self) -> None:
        _echo_input(True)

    def _pending(self) -> Json | None:
        return next((asked for asked in self.request["questions"] if asked["id"] not in self._answers), None)

    def _prompt(self) -> None:
        asked = self._pending()
        _echo_input(not (asked and asked["secret"]))
        choices = ", ".join(f"[{KEY_OF[choice['decision']]}] {choice['label']}" for choice in self.request["choices"])
        click.echo(plain(f"{question(asked) if asked else choices + ' (a reason may follow)'}: "), nl=False, err=True)

    def _take(self, line: str) -> Json | None:
        if asked := self._pending():
            if line or asked["optional"]:
                self._answers[asked["id"]] = values_of(line, asked)
            return None if self._pending() else {"answers": self._answers}
        word, _, reason = line.partition(" ")
        for choice in self.request["choices"]:
            if WORDS.get(word.lower(), word.lower()) == KEY_OF[choice["decision"]]:
                return {"decision": choice["decision"], "reason": reason.strip()}
        return None


def _echo_input(shown: bool) -> None:
    if sys.stdin.isatty():
        modes = termios.tcgetattr(sys.stdin)
        modes[3] &= ~(termios.ECHO | termios.ECHONL)
        modes[3] |= termios.ECHO if shown else termios.ECHONL  # unseen input still ends its line
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
