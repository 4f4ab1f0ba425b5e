"""``hosts add`` through the real ssh and sshd, with scratch keys, settings and HOME."""

import os
import shlex
import socket
import subprocess
import sys

import psutil
import pytest

from gateway.version import VERSION
from tests.support.programs import end_detached, system_program
from tests.support.waiting import until
from tests.support.wheelhouse import offline

pytestmark = pytest.mark.xdist_group("install")

# As root, sshd needs /run/sshd. It gets a /run of its own.
PRIVATE_RUN = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs run /run && mkdir -m 755 /run/sshd && exec "$@"', "sh"]


class Machine:
    """What ssh reaches. Only its login shell finds ``claude`` and knows the home."""

    def __init__(self, host, wheelhouse):
        self.host = host
        self.folder = folder = host.home.parent
        self.account = folder / "someone's home"
        self.account.mkdir()
        (folder / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
        for manager in ("systemctl", "launchctl"):  # so that no real one is ever reached
            (folder / "bin" / manager).symlink_to(system_program("false", "coreutils"))
        self.log_in_with(host.environment["PATH"])
        for key in ("host_key", "user_key"):
            keygen = system_program("ssh-keygen", "openssh-client")
            subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        self.port = _free_port()
        variables = {**offline(wheelhouse), "HOME": str(self.account), "SHELL": str(folder / "login-shell")}
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host_key\nPidFile none\nUsePAM no\n"
            f"AuthorizedKeysFile {folder}/user_key.pub\nStrictModes no\nAuthenticationMethods publickey\n"
            "PermitUserRC no\nSetEnv " + " ".join(f'"{name}={value}"' for name, value in variables.items())
        )
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} {(folder / 'host_key.pub').read_text()}")
        (folder / "ssh_config").write_text(f"UserKnownHostsFile {folder}/known_hosts\nIdentitiesOnly yes\n")

    def log_in_with(self, path):
        shell = self.folder / "login-shell"
        settings = f"PATH={shlex.quote(path)} OUTRIDER_HOME={shlex.quote(str(self.host.home))}"
        shell.write_text(f'#!/bin/sh\nprintf "a banner"\n[ "$1" = -ilc ] && {settings} exec /bin/sh -c "$2"\n')
        shell.chmod(0o755)

    def add(self, hub, *options, key="user_key", status=0):
        ssh = ["-F", self.folder / "ssh_config", "-p", self.port, "-i", self.folder / key, "-o", "BatchMode=yes"]
        return hub.cli("hosts", "add", f"{psutil.Process().username()}@127.0.0.1", *ssh, *options, status=status)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def machine(fleet, wheelhouse):
    machine = Machine(fleet.prepare("far"), wheelhouse)
    log = machine.folder / "sshd.log"
    command = [system_program("sshd", "openssh-server"), "-D", "-f", machine.folder / "sshd_config", "-E", log]
    with subprocess.Popen([*([] if os.getuid() else PRIVATE_RUN), *command]) as sshd:
        try:
            until(lambda: sshd.poll() is not None or (log.exists() and "listening" in log.read_text()))
            assert sshd.poll() is None, log.read_text()
            yield machine
        finally:
            sshd.terminate()
            end_detached(machine.host.home)


def test_a_machine_is_added_with_one_command(fleet, machine):
    hub = fleet.hub
    added = machine.add(hub, "--name", "far", "--label", "gpu")
    assert added.stdout == "far is online.\n"
    assert "runs detached" in added.stderr
    far = hub.get("/hosts")[1]
    assert (far["name"], far["state"], far["labels"], far["version"]) == ("far", "online", ["gpu"], VERSION)
    assert hub.wait(fleet.run(machine.host, "hello")) == "idle"
    assert "login?" not in added.stderr + (machine.host.home / "host.log").read_text()

    command = [machine.account / ".local/bin/outrider", "--version"]
    assert VERSION in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "already runs on this machine" in machine.add(hub, status=1).stderr


def test_what_keeps_a_machine_out_is_named(fleet, machine):
    assert "could not log in" in machine.add(fleet.hub, key="host_key", status=1).stderr

    bare = machine.folder / "bare"
    bare.mkdir()
    for program in ("sed", "tail"):
        (bare / program).symlink_to(system_program(program, "coreutils"))
    machine.log_in_with(str(bare))
    assert "needs Python 3.11 or later" in machine.add(fleet.hub, status=1).stderr

    (bare / "python3").write_text('#!/bin/sh\n[ "$3" != venv ]\n')
    (bare / "python3").chmod(0o755)
    assert "install python3-venv" in machine.add(fleet.hub, status=1).stderr
    assert len(fleet.hub.get("/hosts")) == 1
