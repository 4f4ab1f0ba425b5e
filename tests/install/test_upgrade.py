"""Hosts in real environments, which pip and uv really change."""

import json
import subprocess
import sys

import psutil
import pytest
from uv import find_uv_bin

from gateway.version import VERSION
from tests.support.waiting import until
from tests.support.wheelhouse import offline, write_release

pytestmark = pytest.mark.xdist_group("install")

OLD = "0.0.1"
OLD_BUS = {"bus.net.frames": "BUS_VERSION = 0"}


@pytest.fixture
def prepare(fleet, wheelhouse):
    """Give a host an environment with a release in it: one of `uv tool install`, or else one with pip."""

    def prepare(name, version, pip=False, **endings):
        host = fleet.prepare(name)
        folder, tools = host.home.parent, host.home.parent / "tools"
        host.venv = tools / "outrider"
        host.environment |= {**offline(wheelhouse), "UV_TOOL_DIR": str(tools)}
        wheel = write_release(folder, version, **endings)
        install = [find_uv_bin(), "tool", "install", "-q", "--python", sys.executable, wheel]
        subprocess.run([*install, *(["--with", "pip"] if pip else [])], env=host.environment, check=True)
        if not pip:
            (folder / "bin" / "uv").symlink_to(find_uv_bin())
        host.command[: host.command.index("serve")] = [str(host.venv / "bin" / "outrider")]
        return host

    return prepare


def listed(hub, name):
    return next(host for host in hub.get("/hosts") if host["name"] == name)


def installed(host):
    return sorted(path.name for path in host.venv.glob("lib/*/site-packages/*.dist-info"))


def test_an_incompatible_host_is_upgraded_in_the_middle_of_a_turn(fleet, prepare):
    hub, old = fleet.hub, fleet.hub.enrol(prepare("old", OLD, pip=True, **OLD_BUS)).start()
    hub.until_host("old", "incompatible")
    refusal = hub.cli("run", "claude", "hello", "--host", "old", "--cwd", old.project, status=1).stderr
    assert f"Outrider {VERSION} with bus version" in refusal
    assert f"Outrider {OLD} with bus version 0" in refusal

    gate = old.project / "gate"
    wait = f"while not os.path.exists({str(gate)!r}): time.sleep(0.02)"
    session = old.run("claude", f"python say(str(os.getpid()))\n{wait}\nsay(str(os.getpid()))")
    [agent] = until(lambda: old.texts(session))

    assert hub.cli("hosts", "upgrade").stdout == f"old went from {OLD} to {VERSION}.\n"
    assert (hub.state_of("old"), listed(hub, "old")["version"], old.process.poll()) == ("online", VERSION, None)
    assert f"outrider-{VERSION}.dist-info" in installed(old)
    until(lambda: [each["state"] for each in hub.get("/sessions")] == ["running"])
    gate.touch()
    assert (hub.wait(session), hub.texts(session)) == ("idle", [agent, agent])

    assert hub.cli("hosts", "upgrade", "old").stdout == f"old already runs {VERSION}.\n"
    hub.cli("close", session)
    until(lambda: not psutil.Process(old.process.pid).children(), "the agent's shell is reaped")


def test_a_host_that_join_started_serves_again_with_its_options(fleet, prepare):
    """Its environment has no pip, and its version is the hub's, with other code."""
    hub, host = fleet.hub, prepare("tool", VERSION, **{"gateway.version": "# an earlier commit"})
    host.command[1:2] = ["join", hub.post("/invitations")["code"]]
    host.start()
    hub.until_host("tool")
    assert hub.cli_json("hosts", "upgrade") == [
        {"host": "tool", "previous": VERSION, "version": VERSION, "changed": True}
    ]
    assert set(psutil.Process(host.process.pid).cmdline()[4:]) == {"serve", "--name=tool", "--listen=127.0.0.1:0"}
    assert hub.wait(fleet.run(host, "hello")) == "idle"


def test_a_failure_stops_the_upgrade_and_leaves_the_host_as_it_was(fleet, prepare):
    hub = prepare("next", "99.0.0", **{"actors.fleet.uplink": "raise ImportError('a planted fault')"}).open_bus()
    first, second = (hub.enrol(host).start() for host in (prepare("first", OLD), fleet.prepare("second")))
    for name in ("first", "second"):
        hub.until_host(name)
    before = installed(first)

    failed = hub.cli("hosts", "upgrade", "--json", status=1)
    assert "stopped at first. The new version does not run here" in failed.stderr
    assert "a planted fault" in failed.stderr
    assert json.loads(failed.stdout) == []
    assert "editable checkout" in hub.cli("hosts", "upgrade", second.name, status=1).stderr
    assert "no host called" in hub.cli("hosts", "upgrade", "third", status=1).stderr
    assert "host that answers" in hub.cli("hosts", "upgrade", "next", status=1).stderr

    [metadata] = hub.venv.glob("lib/*/site-packages/outrider-*/METADATA")
    described = metadata.read_text().replace("Requires-Dist:", "Requires-Dist: absent-package\nRequires-Dist:", 1)
    metadata.unlink()  # uv links it to its cache
    metadata.write_text(described)
    assert "absent-package" in hub.cli("hosts", "upgrade", "first", status=1).stderr

    assert (installed(first), list(first.venv.glob("upgrade-*"))) == (before, [])
    first.restart()
    assert (first.get("/hosts")[0]["version"], first.wait(first.run("claude", "hello"))) == (OLD, "idle")


def test_a_newer_host_is_not_taken_back(fleet, prepare):
    fleet.hub.enrol(prepare("newer", "99.0.0")).start()
    fleet.hub.until_host("newer")
    assert "Upgrade the hub first" in fleet.hub.cli("hosts", "upgrade", status=1).stderr
