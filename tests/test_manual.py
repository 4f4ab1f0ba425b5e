"""The manual leads only to what exists: its links, and the commands and options that it names."""

import re
from pathlib import Path

import click
import pytest

from frontend.cli.main import main

ROOT = Path(__file__).parents[1]
README, REFERENCE = ROOT / "README.md", ROOT / "docs/cli.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`]+)`")
OPTION = re.compile(r"(?<![\w-])--?[a-zA-Z][\w-]*")
OF_OTHER_PROGRAMS = {
    *("--allowedTools", "--ask-for-approval", "--autocompact", "--brief", "--config", "--fork-session"),
    *("--exclude-dynamic-system-prompt-sections", "--mcp-config", "--no-daemon", "--permission-mode", "--resume"),
    *("--resume-session-at", "--sandbox", "--settings", "--system-prompt-snapshot"),
}


def prose(page):
    return FENCE.sub("", page.read_text())


def spans(text):
    return [" ".join(span.replace("\\|", "|").split()) for span in SPAN.findall(text)]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", SPAN.sub("", prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def children(command):
    names = command.list_commands(None) if isinstance(command, click.Group) else []
    return {name: command.get_command(None, name) for name in names}


def family(command):
    return [command, *(each for child in children(command).values() for each in family(child))]


def options(*commands):
    named = {name for command in commands for each in command.params for name in each.opts + each.secondary_opts}
    return {name for name in named if name.startswith("-")} | {"--help"}


def mistakes(usage):
    """What the command tree lacks of a line such as ``keeper [on|off] --host NAME``."""
    usage = re.sub(r"""'[^']*'|"[^"]*"|--url \S+""", "TEXT", usage).partition(" -- ")[0]
    commands = [main]
    for word in usage.removeprefix("TEXT ").split():
        names, known = word.strip("[]").split("|"), children(commands[0])
        if not known or not all(re.fullmatch(r"[a-z][a-z-]*", name) for name in names):
            break
        if unknown := set(names) - set(known):
            return unknown
        commands = [known[name] for name in names]
    return set(OPTION.findall(usage)) - options(*commands)


def usages(page):
    """Each command line of a page, without the program's name, which inline code may leave out."""
    inline = spans(prose(page))
    for line in [*inline, *"\n".join(FENCE.findall(page.read_text())).splitlines()]:
        yield from re.findall(r"(?:^ *|[$(&|] *|=\S+ +)outrider ((?:(?! [#|>&] | && ).)+)", line)
    yield from (span for span in inline if span.partition(" ")[0] in children(main) and " -" in span)


def reference_rows():
    rows = re.findall(r"(?ms)^\| Command \| Does \|\n(.*?)\n(?!\|)", REFERENCE.read_text())
    return [usage for cell in re.findall(r"(?m)^\| (.*?) \| ", "\n".join(rows)) for usage in spans(cell)]


def test_every_link_leads_to_a_file_and_to_one_heading():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchors(target).count(anchor) != 1)
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {target for target, _ in links(README)} == {README}


def test_every_command_line_fits_the_command_tree():
    named = [(page.name, usage) for page in PAGES for usage in usages(page)]
    named += [(REFERENCE.name, usage) for usage in reference_rows()]
    assert len(named) > 300
    assert [(page, usage, wrong) for page, usage in named if (wrong := mistakes(usage))] == []


def test_every_option_that_stands_alone_exists():
    named = {(page.name, span) for page in PAGES for span in spans(prose(page)) if re.match(r"--\w", span)}
    known = options(*family(main)) | OF_OTHER_PROGRAMS
    assert [(page, span) for page, span in named if set(OPTION.findall(span)) - known] == []


def test_the_reference_names_every_command():
    assert {usage.split()[0] for usage in reference_rows()} == set(children(main))


@pytest.mark.parametrize(
    ("usage", "wrong"),
    [
        ("launch claude", {"launch"}),
        ("keeper [on|of]", {"of"}),
        ("--url https://example.org hosts drain box --force", {"--force"}),
        ("run claude 'Try --force' [--host NAME|auto] -d", set()),
    ],
)
def test_the_check_knows_a_mistake(usage, wrong):
    assert mistakes(usage) == wrong
