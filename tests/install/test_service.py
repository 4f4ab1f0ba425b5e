"""The files go through systemd's own parser and plistlib. No test reaches a real service manager."""

import os
import plistlib
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.fleet import faulty_host
from tests.support.programs import end_detached, system_program

ODD = """a "b" 'c' \\d %h $HOME ${X} é;<&"""

# Stands in for systemctl, launchctl and loginctl.
MANAGER = """#!/bin/sh
case "$*" in
*" enable "* | bootstrap*) "$PYTHON" -I -m frontend.cli serve --listen 127.0.0.1:0 >/dev/null 2>&1 & ;;
*" disable "* | bootout*) kill "$(cat "$OUTRIDER_HOME/host.lock")" ;;
*enable-linger) echo "Access denied" >&2 && exit 1 ;;
esac
"""


@pytest.fixture
def person(tmp_path):
    """A host that has not started, on a machine where no service manager runs."""
    host = faulty_host(tmp_path)
    host.environment["PYTHON"] = sys.executable
    set_manager(host, "#!/bin/sh\necho 'it does not run' >&2; exit 1\n")
    yield host
    end_detached(host.home)


def set_manager(host, script):
    for name in ("systemctl", "launchctl", "loginctl"):
        program = Path(host.environment["HOME"], name)
        program.write_text(script)
        program.chmod(0o755)


def printed(person, manager):
    odd = {"PATH": f"/{ODD}:/bin", "OUTRIDER_HOME": f"/srv/{ODD}"}
    return odd, person.cli(
        "service", "install", "--print", "--manager", manager, "--name", "box", environment=odd
    ).stdout


def test_systemd_reads_the_unit_as_it_was_meant(person, tmp_path):
    environment, unit = printed(person, "systemd")
    (tmp_path / "outrider.service").write_text(unit)
    verify = [system_program("systemd-analyze", "systemd"), "--user", "verify", tmp_path / "outrider.service"]

    def run(level):
        scratch = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": level}
        return subprocess.run(verify, env=scratch, capture_output=True, text=True, check=True)

    assert "outrider.service" not in run("warning").stderr
    understood = {line.strip() for line in run("debug").stdout.splitlines()}
    assert {f"Environment: {name}={value}" for name, value in environment.items()} <= understood
    assert {"KillMode: process", "OOMPolicy: continue", "Restart: on-failure", "StandardOutput: null"} <= understood


def test_the_launchd_agent_keeps_the_environment_and_the_agents(person):
    environment, text = printed(person, "launchd")
    agent = plistlib.loads(text.encode())
    assert agent["EnvironmentVariables"] == environment
    assert agent["ProgramArguments"][-2:] == ["serve", "--name=box"]
    assert (agent["AbandonProcessGroup"], agent["StandardOutPath"]) == (True, os.devnull)


@pytest.mark.parametrize(("manager", "pattern"), [("systemd", "outrider.service"), ("launchd", "outrider.plist")])
def test_install_again_and_uninstall(person, manager, pattern):
    set_manager(person, MANAGER)
    account = Path(person.environment["HOME"])

    def service(verb, **options):
        return person.cli("service", verb, "--manager", manager, **options)

    assert ("enable-linger" in service("install").stderr) == (manager == "systemd")
    [file], first = account.rglob(pattern), (person.home / "host.lock").read_text()
    assert file.read_text() == person.cli("service", "install", "--manager", manager, "--print").stdout
    service("install")
    assert (person.home / "host.lock").read_text() != first

    elsewhere = {"OUTRIDER_HOME": str(account / "elsewhere")}
    assert "another home" in service("install", status=1, environment=elsewhere).stderr
    service("uninstall")
    assert not file.exists()
    assert "No service is installed" in service("uninstall", status=1).stderr


def test_what_prevents_a_service_is_named(person):
    def refusal(*options, **environment):
        return person.cli("service", "install", *options, status=1, environment=environment).stderr

    assert "it does not run" in refusal()
    assert "control character" in refusal("--print", PATH="/bin\nExecStart=/bin/false")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in refusal("--or-detach", "--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    with person:
        assert "already runs" in refusal("--or-detach")
