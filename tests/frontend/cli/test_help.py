import re
import shlex

import click
import pytest
from click.testing import CliRunner

from frontend.cli.examples import EXAMPLES
from frontend.cli.main import COMMANDS, TASKS, main


def outrider(*arguments):
    return CliRunner().invoke(main, arguments, prog_name="outrider")


def commands_below(group, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands_below(command, (*path, name))


def parse(command, arguments, parent=None):
    """As click does before it runs a command."""
    context = command.make_context(command.name, list(arguments), parent)
    if isinstance(command, click.Group):
        _, subcommand, rest = command.resolve_command(context, arguments)
        parse(subcommand, rest, context)


def test_every_command_with_arguments_shows_examples_and_each_of_them_parses(tmp_path, monkeypatch):
    shown = set()
    for path, command in commands_below(main):
        lines = outrider(*path, "--help").output.partition("Examples:\n")[2].splitlines()
        assert lines or not any(isinstance(param, click.Argument) for param in command.params), path
        shown.update(map(str.strip, lines))
    assert shown == set(filter(None, EXAMPLES))

    monkeypatch.chdir(tmp_path)
    for name in ("release.toml", "server.tar.gz", "acme.hello"):
        (tmp_path / name).touch()
    for example in shown:
        parse(main, shlex.split(re.search(r'outrider (.*?)(\)"| [<>#] |$)', example)[1]))
    with pytest.raises(click.NoSuchOption):
        parse(main, ["job", "add", "--corn", "0 3 * * *"])


def test_the_help_lists_each_command_once_under_its_task_and_cuts_no_sentence():
    text = outrider("--help").output
    assert re.findall(r"^(\w[\w ]*):$", text, re.MULTILINE) == ["Options", *TASKS]
    assert sorted(re.findall(r"^  (\w+)  ", text, re.MULTILINE)) == sorted(set(COMMANDS))
    assert "...\n" not in text.partition("Options:")[2]


def test_a_mistyped_command_is_met_with_the_nearest():
    result = outrider("aprove", "3f9c")
    assert result.exit_code == 2
    assert "'approve'" in result.stderr


def test_help_is_also_a_word():
    assert outrider("help").output == outrider("--help").output
    assert outrider("help", "job", "add").output == outrider("job", "add", "--help").output
