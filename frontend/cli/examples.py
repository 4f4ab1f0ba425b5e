"""Ends each command's help with its lines of examples.txt."""

import re
from pathlib import Path

import click

EXAMPLES = Path(__file__).with_suffix(".txt").read_text().splitlines()


def add_examples(command: click.Command, path: str) -> list[str]:
    """Return the examples that the command was given. A group gets the first of each of its commands."""
    if isinstance(command, click.Group):
        lines = [line for name, each in command.commands.items() for line in add_examples(each, f"{path} {name}")[:1]]
    else:
        lines = [line for line in EXAMPLES if re.search(rf"outrider {path}( |$)", line)]
    if lines:
        command.epilog = "\n  ".join(["\b\nExamples:", *lines])
    return lines
