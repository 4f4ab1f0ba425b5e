"""The ``outrider`` command. A subcommand's module is imported only when it runs, so that each starts quickly."""

import io
import os
import sys
from importlib import import_module

import click

from gateway.version import VERSION

TASKS = {
    "Get started": "serve url doctor completion",
    "Start and follow sessions": "run ls send wait log stop close resume attach",
    "Answer agents": "inbox approve deny answer",
    "Guide a conversation": "queue resend draft settings restart rules commands compact tasks rewind redo fork handoff",
    "Review and ship changes": "diff files review commit worktree merge push",
    "Find and tidy": "search export rename star archive",
    "Have agents work together": "runs job notify link unlink links tool",
    "Watch spending": "usage budget quota account",
    "Add hosts": "invite join hosts service forward",
    "Administer": "plugin token keeper guard backup restore",
    "Find a fault": "ready logs audit actors top tap incident",
}
COMMANDS = " ".join(TASKS.values()).split()
MODULE_OF = {
    "join": "serve",
    **dict.fromkeys(["ls", "send", "resend", "wait", "stop", "close", "resume"], "sessions"),
    **dict.fromkeys(["notify", "link", "unlink", "links"], "messages"),
    **dict.fromkeys(["rewind", "redo", "fork"], "branching"),
    **dict.fromkeys(["restart", "rules"], "settings"),
    **dict.fromkeys(["rename", "star", "archive"], "inbox"),
    **dict.fromkeys(["approve", "deny", "answer"], "answers"),
    **dict.fromkeys(["commit", "merge", "push"], "shipping"),
    "invite": "hosts",
    "token": "tokens",
    "restore": "backup",
    "ready": "doctor",
    "audit": "logs",
}
"""Any other command is in the module of its own name."""


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            name, command, rest = super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # click looks for near misses among loaded commands only
            raise click.NoSuchCommand(error.command_name, possibilities=COMMANDS, ctx=ctx) from None
        if command and ctx.resilient_parsing:
            from frontend.cli.completion import add_completions

            add_completions(command, args[0])
        elif command and any(option in rest for option in ctx.help_option_names):
            from frontend.cli.examples import add_examples

            add_examples(command, args[0])
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, COMMANDS))
        for task, names in TASKS.items():
            with formatter.section(task):
                formatter.write_dl(
                    [(name.ljust(widest), _load(name).get_short_help_str(200)) for name in names.split()]
                )


def _load(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"frontend.cli.{MODULE_OF.get(name, name)}"), name)
    return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="outrider")
@click.option("--url", metavar="URL", help="Use this host, with $OUTRIDER_TOKEN, and not the local one.")
def main(url: str | None) -> None:
    """Run coding agents in sessions that survive anything.

    SESSION is an id, a unique prefix of one, or a title. `outrider COMMAND --help` has examples.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # agents write in every script, whatever the locale is
        sys.stdout.reconfigure(encoding="utf-8")
        click.get_current_context().call_on_close(_flush)


def _flush() -> None:
    """Python would do this as it exits, where click can no longer keep quiet about a reader that has left."""
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise click.ClickException(f"The output could not be written: {error.strerror}.") from None
