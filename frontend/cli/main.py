"""The ``outrider`` command. A subcommand's module is imported only when it runs, so that each starts quickly."""

import io
import sys
from importlib import import_module

import click

from gateway.version import VERSION

MODULE_OF = {
    **dict.fromkeys(["serve", "join"], "serve"),
    "url": "url",
    "run": "run",
    "attach": "attach",
    **dict.fromkeys(["ls", "send", "resend", "wait", "stop", "close", "resume"], "sessions"),
    "queue": "queue",
    **dict.fromkeys(["notify", "link", "unlink", "links"], "messages"),
    "handoff": "handoff",
    "tasks": "tasks",
    "tool": "tool",
    "runs": "runs",
    "review": "review",
    **dict.fromkeys(["rewind", "redo", "fork"], "branching"),
    "log": "log",
    "search": "search",
    "export": "export",
    "draft": "draft",
    "commands": "commands",
    "compact": "compact",
    **dict.fromkeys(["settings", "restart", "rules"], "settings"),
    **dict.fromkeys(["inbox", "rename", "star", "archive"], "inbox"),
    **dict.fromkeys(["approve", "deny", "answer"], "answers"),
    **dict.fromkeys(["invite", "hosts"], "hosts"),
    "usage": "usage",
    "budget": "budget",
    "job": "job",
    "service": "service",
    "diff": "diff",
    "files": "files",
    "worktree": "worktree",
    **dict.fromkeys(["commit", "merge", "push"], "shipping"),
    "forward": "forward",
    "token": "tokens",
    **dict.fromkeys(["backup", "restore"], "backup"),
    "actors": "actors",
    "top": "top",
    "tap": "tap",
    "guard": "guard",
    "quota": "quota",
    "keeper": "keeper",
    "account": "account",
    "plugin": "plugin",
    **dict.fromkeys(["doctor", "ready"], "doctor"),
    "incident": "incident",
    **dict.fromkeys(["logs", "audit"], "logs"),
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULE_OF:
            return None
        command: click.Command = getattr(import_module(f"frontend.cli.{MODULE_OF[cmd_name]}"), cmd_name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="outrider")
@click.option("--url", metavar="URL", help="Use this host, with $OUTRIDER_TOKEN, and not the local one.")
def main(url: str | None) -> None:
    """Run coding agents in sessions that survive anything.

    SESSION is an id, a unique prefix of one, or a title.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # agents write in every script, whatever the locale is
        sys.stdout.reconfigure(encoding="utf-8")
