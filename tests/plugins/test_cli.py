import json
import os
import pty
import re
from pathlib import Path

from tests.plugins.support import listed, write_plugin
from tests.support.commands import read_until, started
from tests.support.waiting import PATIENCE

SETTINGS = [
    {"id": "offset", "title": "Offset", "default": 0},
    {"id": "label", "title": "Label", "default": "x"},
    {"id": "key", "title": "Key", "default": "", "secret": True},
]


def test_a_plugin_is_installed_only_with_consent_and_then_set_and_switched(stand_in_host):
    host = stand_in_host
    forged = "Kind\x1b[2J\n  Capabilities  none"
    fields = {"description": forged, "module": "a.js", "contributes": {"settings": SETTINGS}}
    write_plugin(host.project, files={"a.js": ""}, capabilities=["sessions.prompt"], **fields)
    refused = host.cli("plugin", "install", "acme.hello", input="y\ny\n", status=1)
    assert ("Add --yes" in refused.stderr, listed(host), "\x1b" in refused.stdout) == (True, None, False)
    [capabilities] = [line for line in refused.stdout.splitlines() if line.startswith("  Capabilities")]
    assert "send prompts to your agents" in capabilities
    assert "content hash is" in host.cli("plugin", "install", "acme.hello", "--yes", "--hash", "0", status=1).stderr

    installed = host.cli_json("plugin", "install", "acme.hello", "--yes")
    assert (installed["enabled"], installed["module_trusted"]) == (True, False)
    assert installed["digest"] in refused.stdout
    assert host.cli_json("plugin", "enable", "acme.hello", "--trust-module")["module_trusted"]

    assert host.cli("plugin", "settings", "acme.hello", "plugin.acme.hello.offset", "--", "-2").stdout == "-2\n"
    assert host.cli_json("plugin", "settings", "acme.hello", "label", "12")["value"] == "12"
    assert "must be a whole number" in host.cli("plugin", "settings", "acme.hello", "offset", "NaN", status=1).stderr
    host.cli("plugin", "settings", "acme.hello", "key", "hunter2", status=2)
    assert host.cli("plugin", "settings", "acme.hello", "key", "-", input="hunter2\n").stdout == "(secret, set)\n"

    write_plugin(host.project, files={"a.js": "// other"}, capabilities=["sessions.prompt", "storage"], **fields)
    ours, theirs = pty.openpty()
    with started(host, "plugin", "update", "acme.hello", stdin=theirs, stderr=theirs) as update:
        assert b"the capability storage" in read_until(ours, b"Install it?")
        os.write(ours, b"y\n")
        read_until(ours, b"with all your powers?")
        os.write(ours, b"\n")
        assert "enabled without its page module" in update.communicate(timeout=PATIENCE)[0]
    host.cli("plugin", "disable", "acme.hello")
    assert "acme.hello 1.0.0 disabled" in " ".join(host.cli("plugin", "ls").stdout.split())
    host.cli("plugin", "remove", "acme.hello")
    assert "no plugin" in host.cli("plugin", "show", "acme.hello", status=1).stderr


def test_an_author_on_another_machine_runs_a_new_plugin_on_a_host(fleet):
    hub, _ = fleet.hub, fleet.add("far")
    elsewhere = {"OUTRIDER_HOME": "/nonexistent", "OUTRIDER_TOKEN": hub.cli("token", "create").stdout}

    def plugin(*arguments, **options):
        return hub.cli("--url", hub.url, "plugin", *arguments, environment=elsewhere, **options).stdout

    plugin("new", "me.notes", "--level", "server")
    plugin("install", "me.notes", "--yes")
    assert (listed(hub, "me.notes")["uploaded"], plugin("update", "me.notes")) == (
        True,
        "me.notes 1.0.0 is up to date.\n",
    )

    manifest, server = (Path(hub.project, "me.notes", name) for name in ("outrider-plugin.json", "server.py"))
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "runs_on": "hosts"}))
    echo = 'lambda params: print("\\x1b[2Jran", file=sys.stderr) or params["arguments"],'
    server.write_text(server.read_text().replace('"operations.run": clear,', f'"operations.run": {echo}'))
    plugin("update", "me.notes/", "--yes")
    plugin("hosts", "me.notes", "fra", status=1)
    assert plugin("hosts", "me.notes", "far") == "me.notes 1.0.0 is enabled on far.\n"
    assert re.search("on far: (NOT )?confined", plugin("install", "me.notes", status=1))
    assert json.loads(plugin("run", "me.notes", "clear", "what=all", "--json")) == {"what": "all"}
    [running] = json.loads(plugin("show", "me.notes", "--json"))["servers"]
    assert (running["host"], running["state"]) == ("far", "running")
    with started(hub, "plugin", "logs", "me.notes", "--follow") as logs:
        assert b"\x1b" not in read_until(logs.stdout.fileno(), b"[2Jran")
        plugin("restart", "me.notes")
        read_until(logs.stdout.fileno(), b" host: ")
