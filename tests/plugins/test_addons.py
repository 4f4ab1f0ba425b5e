"""The agents' own plugins and skills: each agent installs them, and its own list is the judge of ours."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.support.waiting import PATIENCE
from wrappers.addon_survey import MAX_FILE, front_matter
from wrappers.claude import CLAUDE
from wrappers.codex import CODEX
from wrappers.gemini import GEMINI
from wrappers.opencode import OPENCODE


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def skill(folder, name):
    write(folder / "SKILL.md", f"---\nname: {name}\ndescription: Use when: it rains\n---\nBody\n")


def ours(harness, environment, kind):
    found = harness.find_addons(environment).addons
    return {each.name: each.enabled for each in found if each.kind == kind and not each.problem}


@pytest.fixture
def run(environment):
    def run(*command):
        options = {"capture_output": True, "text": True, "input": "y\n", "timeout": PATIENCE}
        done = subprocess.run(list(map(str, command)), env=environment, cwd=environment["HOME"], check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout or done.stderr

    return run


@pytest.fixture
def shop(tmp_path):
    """A marketplace that both Claude Code and Codex read."""
    listed = {"name": "shop", "owner": {"name": "me"}, "plugins": [{"name": "lint", "source": "./lint"}]}
    write(tmp_path / "shop/.claude-plugin/marketplace.json", listed)
    write(tmp_path / "shop/lint/.claude-plugin/plugin.json", {"name": "lint", "version": "1.2.3"})
    skill(tmp_path / "shop/lint/skills/tidy", "tidy")
    return tmp_path / "shop"


def test_claude_code_lists_the_same_plugins(tmp_path, environment, run, shop):
    environment["CLAUDE_CONFIG_DIR"] = str(home := tmp_path / "elsewhere")
    skill(home / "skills/folder", "umbrella")
    skill(home / "skills/too/deep", "deep")
    write(home / "skills/fresh/.claude-plugin/plugin.json", {"name": "fresh"})
    write(home / "settings.json", {"enabledPlugins": {"fresh@skills-dir": False}, "skillOverrides": {"folder": "off"}})
    run("claude", "plugin", "marketplace", "add", shop)
    run("claude", "plugin", "install", "lint@shop")

    listed = json.loads(run("claude", "plugin", "list", "--json"))
    theirs = {each["id"]: each["enabled"] for each in listed if not each["id"].endswith("@builtin")}
    assert ours(CLAUDE, environment, "plugin") == theirs == {"lint@shop": True, "fresh@skills-dir": False}
    assert ours(CLAUDE, environment, "skill") == {"umbrella": False, "lint:tidy": True}


def test_codex_lists_the_same_plugins_and_skills(tmp_path, environment, run, shop):
    environment["CODEX_HOME"] = str(home := tmp_path / "elsewhere")
    write(home / "config.toml", 'analytics.enabled = false\n[[skills.config]]\nname = "deep"\nenabled = false\n')
    skill(home / "skills/quite/deep", "deep")
    skill(Path(environment["HOME"], ".agents/skills/folder"), "umbrella")
    write(home / "skills/bare/SKILL.md", "Body")
    run("codex", "plugin", "marketplace", "add", shop)
    run("codex", "plugin", "add", "lint@shop")

    listed = json.loads(run("codex", "plugin", "list", "--json"))["installed"]
    theirs = {each["pluginId"]: each["enabled"] for each in listed}
    assert ours(CODEX, environment, "plugin") == theirs == {"lint@shop": True}

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["codex", "app-server"], env=environment, cwd=home, **pipes) as server:
        for method, params in ("initialize", {"clientInfo": {"name": "tests", "version": "1"}}), ("skills/list", {}):
            print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
            reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == method)
    theirs = {each["name"]: each["enabled"] for each in reply["result"]["data"][0]["skills"] if each["scope"] == "user"}
    assert ours(CODEX, environment, "skill") == theirs == {"deep": False, "umbrella": True, "lint:tidy": True}


def test_gemini_lists_the_same_skills_with_those_of_a_linked_extension(tmp_path, environment, run):
    home = Path(environment["HOME"])
    write(tmp_path / "lint/gemini-extension.json", {"name": "lint", "version": "2.0.0"})
    skill(tmp_path / "lint/skills/tidy", "tidy")
    skill(home / ".agents/skills/folder", "umbrella")
    skill(home / ".gemini/skills/too/deep", "deep")
    write(home / ".gemini/skills/nameless/SKILL.md", "---\ndescription: None\n---\n")
    write(home / ".gemini/skills/mute/SKILL.md", "---\nname: mute\n---\n")
    settings = json.loads((home / ".gemini/settings.json").read_text()) | {"skills": {"disabled": ["umbrella"]}}
    write(home / ".gemini/settings.json", f"// mine\n{json.dumps(settings)}")
    run("gemini", "extensions", "link", tmp_path / "lint", "--consent")

    listed = re.findall(r"^(\S+) \[(\w+)\]", run("gemini", "skills", "list"), re.MULTILINE)
    theirs = {name: state == "Enabled" for name, state in listed}
    assert ours(GEMINI, environment, "skill") == theirs == {"umbrella": False, "tidy": True}
    assert ours(GEMINI, environment, "extension") == {"lint": True}
    write(home / ".gemini/extensions/extension-enablement.json", {"lint": {"overrides": [f"!{home}/*"]}})
    assert ours(GEMINI, environment, "extension") == {"lint": False}


def test_opencode_lists_the_same_skills(tmp_path, environment, run):
    home = Path(environment["HOME"])
    environment["XDG_CONFIG_HOME"] = str(config := tmp_path / "elsewhere")
    write(config / "opencode/opencode.jsonc", '{"skills": {"paths": ["~/more"]}, /* mine */}')
    roots = [config / "opencode/skill", home / ".opencode/skills", home / ".claude/skills/deep", home / "more"]
    for number, root in enumerate(roots):
        skill(root / "folder", f"skill-{number}")
    write(home / ".agents/skills/nameless/SKILL.md", "---\ndescription: None\n---\n")
    write(home / ".agents/skills/mute/SKILL.md", "---\nname: mute\n---\n")

    listed = json.loads(run("opencode", "debug", "skill", "--pure"))
    theirs = {each["name"]: True for each in listed if each["location"] != "<built-in>"}
    assert ours(OPENCODE, environment, "skill") == theirs
    assert len(theirs) == 5
    write(config / "opencode/opencode.json", {"plugin": ["one@1.0", ["two", {"option": 1}]]})
    write(config / "opencode/plugins/three.ts", "")
    (home / ".agents/skills/linked").symlink_to(home / "more/folder")
    names = [each.name for each in OPENCODE.find_addons(environment).addons if not each.problem]
    assert names == ["one@1.0", "three.ts", "two", *sorted(theirs)]


def test_a_remote_host_lists_its_own_and_broken_files_hide_nothing(fleet):
    home = Path(fleet.add("far").environment["HOME"], ".claude")
    skill(home / "skills/good", "good")
    write(home / "skills" / os.fsdecode(b"caf\xe9") / "SKILL.md", "x" * 2 * MAX_FILE)
    write(home / "skills/huge/.claude-plugin/plugin.json", " " * MAX_FILE + "{}")
    write(home / "settings.json", "[" * 100_000)
    write(home / "plugins/installed_plugins.json", {"plugins": 3})
    os.mkfifo(home / "skills/huge/SKILL.md")
    (home / "skills/loop").symlink_to("loop")

    agents = {each["harness"]: each["addons"] for each in fleet.hub.get("/addons", host="far")}
    assert {each["name"]: bool(each["problem"]) for each in agents["claude"]} == {
        "good": False,
        "caf?": False,
        ".claude-plugin/plugin.json": True,
        ".claude/settings.json": True,
        "plugins/installed_plugins.json": True,
    }
    assert not any(each["addons"] for each in fleet.hub.get("/addons"))


@given(st.lists(st.text("ab:#'\"\\-é>", min_size=1), min_size=1).map(" ".join), st.sampled_from([None, *"'\">|"]))
def test_front_matter_reads_each_style_of_yaml(text, style):
    value = yaml.dump(
        {"description": text}, default_style=style, allow_unicode=True, width=9999 if style == '"' else 20
    )
    block = value.replace('"description"', "description").replace("'description'", "description")
    assert front_matter(f"---\n{block}name: n\n---\nname: body") == {"description": text, "name": "n"}
