"""A manifest is read as people save it, and a bad one's error says where it is bad."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bus.codec import pack, unpack
from wrappers.plugin.manifest import BadPlugin
from wrappers.plugin.reading import read_manifest

LEAST = {"id": "acme.hello", "version": "1.0.0", "engines": {"outrider": ">=0.2"}, "name": "Grüße"}
TEXT = json.dumps({"$schema": "schema.json", **LEAST}, indent=2, ensure_ascii=False)
FILES = {"pane.html": False, "run": True}
PANE = {"id": "main", "title": "Main", "page": "pane.html"}
SETTING = {"id": "size", "title": "Size", "default": "small"}
AGENT = {"id": "extra", "name": "Extra", "command": ["./run"]}


def adding(**contributes):
    return {"contributes": contributes}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_any_editors_encoding_is_read(encoding):
    assert read_manifest(TEXT.replace("\n", "\r\n").encode(encoding), {}).name == "Grüße"


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (TEXT.encode("latin-1"), ", line 8: this is not UTF-8"),
        (TEXT.replace('  "version"', '  // ours\n  "version"').encode(), ", line 4: JSON has no comments"),
        (TEXT.replace('0.2"', '0.2",').encode(), ", line 6: JSON has no comma after the last entry"),
        (TEXT.replace('1.0.0",', '1.0.0"').encode(), ", line 5: Expecting ',' delimiter"),
        (TEXT.replace('"outrider"', '"outrider": "", "outrider"').encode(), ": engines.outrider: it is given twice"),
        (TEXT.replace('"Grüße"', "9" * 5000).encode(), ": name: this number is out of range"),
        (TEXT.replace("Grüße", r"\ud800").encode(), ": name: the character U+D800 is not allowed"),
        (TEXT.replace("Grüße", r"\u202e").encode(), ": name: the character U+202E is not allowed"),
        (b"", ", line 1: the file is empty"),
        (b"[]", ": Expected `object`"),
        (b"[" * 100_000, ": it is nested too deeply"),
        (b" " * 300_000, " is larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_is_placed(content, error):
    with pytest.raises(BadPlugin) as refusal:
        read_manifest(content, {})
    assert str(refusal.value).startswith(f"outrider-plugin.json{error}")


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"id": "Hello"}, "id: write it as publisher.name"),
        ({"version": 1}, "version: write it as text with three numbers"),
        ({"engines": {}}, "engines: Object missing required field `outrider`"),
        ({"engines": {"outrider": "^0.2"}}, "engines.outrider: write a range"),
        ({"capabilities": ["storage", "root"]}, "capabilities[1]: Invalid enum value 'root'"),
        ({"module": "/etc/passwd"}, "module: the plugin has no file"),
        ({"server": ["./pane.html"]}, "server[0]: 'pane.html' is not executable"),
        ({"server": ["../run"]}, "server[0]: '../run' is not among"),
        (adding(pains=[]), "contributes.pains: there is no such field"),
        (adding(viewers=[{**PANE, "page": "../pane.html"}]), "viewers[0].page: the plugin has no file"),
        (adding(panes=[PANE, PANE]), "panes[1].id: 'main' is there twice"),
        (adding(menus=[{"location": "tab", "command": "go"}]), "menus[0].command: contributes.commands has no 'go'"),
        (adding(commands=[{"id": "go", "title": "Go"}]), "commands[0]: give it exactly one"),
        (adding(tools=[{"name": "add", "summary": "Adds"}]), "contributes.tools: this needs a `server`"),
        (adding(harnesses=[{**AGENT, "protocol": "plugin"}]), "harnesses[0].protocol: this needs a `server`"),
        (adding(settings=[{**SETTING, "choices": ["big"]}]), "settings[0].default: it must be one of big"),
        (adding(settings=[{**SETTING, "secret": True}]), "settings[0].default: the default of a secret"),
    ],
)
def test_an_error_names_the_field(fields, error):
    with pytest.raises(BadPlugin) as refusal:
        read_manifest(json.dumps(LEAST | fields).encode(), FILES)
    assert error in str(refusal.value)


SCALARS = st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=3)


@settings(max_examples=40)
@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner), max_leaves=5))
def test_whatever_is_accepted_can_cross_the_bus(value):
    tool = {"name": "add", "summary": "Adds", "arguments": {"type": "object", "default": value}}
    try:
        manifest = read_manifest(json.dumps({**LEAST, "server": ["./run"], **adding(tools=[tool])}).encode(), FILES)
    except BadPlugin as error:
        assert "contributes.tools[0].arguments" in str(error)
    else:
        assert unpack(pack(manifest.contributes.tools[0].arguments), dict) == tool["arguments"]
