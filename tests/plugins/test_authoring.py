import json
import os
import re
import zipfile
from pathlib import Path
from typing import get_args

import jsonschema
import pytest
from click.testing import CliRunner

from frontend.cli.main import main
from frontend.cli.plugin import wording
from tests.plugins.support import EXAMPLES, install, write_plugin
from wrappers.plugin.manifest import MANIFEST, Permit, Trust

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA, GUIDE = DOCS / "outrider-plugin.schema.json", DOCS / "plugin-authoring.md"


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Runs ``outrider plugin`` in a folder of its own, with no host."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        done = CliRunner().invoke(main, ["plugin", *map(str, arguments)], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run


def test_the_schema_is_fresh_and_refuses_what_the_reader_does(plugin):
    assert SCHEMA.read_text() == plugin("schema").stdout, f"Run `outrider plugin schema > docs/{SCHEMA.name}`."
    schema = json.loads(SCHEMA.read_text())
    least = {"id": "me.hello", "version": "1.0.0", "engines": {"outrider": ">=0.2"}}
    jsonschema.validate({"$schema": SCHEMA.name, **least}, schema)
    for wrong in ({"id": "hello"}, {"contributes": {"pains": []}}, {"capabilities": ["everything"]}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(least | wrong, schema)


@pytest.mark.parametrize("level", get_args(Trust))
def test_each_example_fits_the_schema_and_is_a_template(plugin, level):
    jsonschema.validate(json.loads((EXAMPLES / level / MANIFEST).read_text()), json.loads(SCHEMA.read_text()))
    plugin("new", "me.demo", "--level", level)
    checked = json.loads(plugin("check", "me.demo", "--no-run", "--json").stdout)
    assert (checked["id"], checked["trust"][-1]) == ("me.demo", level)
    assert "example." not in Path("me.demo", MANIFEST).read_text()


def test_consent_and_the_guide_explain_each_level_and_capability():
    assert (tuple(wording.LEVELS), set(wording.CAPABILITIES)) == (get_args(Trust), set(get_args(Permit)))
    guide = GUIDE.read_text()
    assert [name for name in (*get_args(Trust), *get_args(Permit)) if f"`{name}`" not in guide] == []


def test_the_guide_works_word_for_word(stand_in_host):
    host, blocks = stand_in_host, dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text(), re.DOTALL))
    for line in blocks["sh"].splitlines():
        words = line.partition("#")[0].split()[1:]
        host.cli(*words, *["--yes"] * ("install" in words))
    assert (host.project / "me.hello-1.0.0.zip").is_file()
    greeter = write_plugin(host.project, "me.greeter", {MANIFEST: blocks["json"], "greet.py": blocks["python"]})
    install(host, greeter)
    assert host.cli("plugin", "run", "me.greeter", "greet", "who=you").stdout == "Hello, you\n"


def test_new_and_check_say_what_is_wrong(plugin, tmp_path):
    for id in ("hello", "..", 'me.he"llo'):
        assert "publisher.name" in plugin("new", id, status=1).stderr
    plugin("new", "../me.hello", status=2)
    assert "is kept for" in plugin("new", "outrider.mine", status=1).stderr
    assert f"no {MANIFEST}" in plugin("check", status=1).stderr
    assert list(tmp_path.iterdir()) == []
    taken = {"harnesses": [{"id": "claude", "name": "Mine", "command": ["mine"]}]}
    for named, fields in {
        "engines.outrider": {"engines": {"outrider": ">=99"}},
        "server[0]": {"server": ["./missing"]},
        "version": {"version": "1"},
        "harnesses[0].id": {"contributes": taken},
    }.items():
        assert named in plugin("check", write_plugin(tmp_path, **fields), status=1).stderr
    assert "exists already" in plugin("new", "acme.hello", status=1).stderr


def test_pack_gives_the_same_zip_again_without_what_is_not_the_plugins(plugin, tmp_path, monkeypatch):
    folder = write_plugin(tmp_path, files={"bin/run": "#!/bin/sh", ".git/HEAD": "", ".env": "KEY=1"})
    first = Path(plugin("pack", folder).stdout.strip()).resolve()
    assert zipfile.ZipFile(first).namelist() == ["bin/run", MANIFEST]
    assert plugin("check", first).stdout == plugin("check", folder).stdout
    os.utime(folder / MANIFEST, (1e9, 1e9))
    monkeypatch.chdir(folder)
    for arguments in ([], [], ["-o", "other.zip"], ["-o", "other.zip"]):
        assert Path(plugin("pack", *arguments).stdout.strip()).read_bytes() == first.read_bytes()
    assert "No such file" in plugin("pack", "-o", "missing/a.zip", status=1).stderr
