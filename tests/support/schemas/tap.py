"""Checks all that a real host sends to its agents. Run as a module, this is the ``outrider`` command, taking notes."""

import json
import os
import sys
from pathlib import Path

NOTES = "sent.jsonl"  # beside the home


def tapped(host):
    host.command[:1] = [sys.executable, "-I", "-m", __name__]
    return host


def check_sent(host):
    """Check what the host has sent since the last call, and return how many messages that was."""
    from tests.support.schemas import acp, claude, codex, opencode

    checks = {"claude": claude.check, "codex": codex.check, "opencode http": lambda call: opencode.check(*call)}
    notes = host.home.with_name(NOTES)
    notes.touch()
    lines = notes.rename(notes.with_suffix(".checked")).read_bytes().split(b"\n")[:-1]
    for receiver, message in map(json.loads, lines):
        checks.get(receiver, acp.check)(message)
    return len(lines)


def note(receiver, message):
    with Path(os.environ["OUTRIDER_HOME"]).with_name(NOTES).open("ab", buffering=0) as notes:
        notes.write(f"{json.dumps([receiver, message])}\n".encode())


def main():
    from frontend.cli.main import main
    from wrappers.channel import PATH
    from wrappers.process.http_side import HttpClient
    from wrappers.wrapper import Wrapper

    write, request = Wrapper.write, HttpClient._request

    def noting_write(wrapper, record):
        note(wrapper.harness.id, record)
        write(wrapper, record)

    def noting_request(client, connection, method, path, body):
        if path not in (PATH, "/"):  # our own tools, and the keeper's probe, to which any answer will do
            note("opencode http", [method, path, body and json.loads(body)])
        return request(client, connection, method, path, body)

    Wrapper.write, HttpClient._request = noting_write, noting_request
    main()


if __name__ == "__main__":
    main()
