import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from actors.plugins.confinement import Launch, confinement
from tests.plugins.servers import install_server, log, run, state
from tests.support.fleet import faulty_host

SYSTEM = {"PATH": "/usr/bin:/bin"}
TRIES = """
import socket
def works(deed):
    try:
        deed()
    except OSError:
        return False
    return True
result = [name for name, deed in dict(
    read_own=lambda: open('server.py'),
    write_own=lambda: open('new', 'w'),
    write_data=lambda: open(told['data'] + '/new', 'w'),
    read_person=lambda: open({diary!r}),
    write_person=lambda: open({diary!r}, 'a'),
    read_outrider=lambda: open({home!r} + '/logins.json'),
    reach_outrider=lambda: os.chdir({home!r}) or socket.socket(socket.AF_UNIX).connect('host.sock'),
    see_host=lambda: open('/proc/{pid}/cmdline').read().index('serve'),
    connect=lambda: socket.create_connection(('127.0.0.1', {port})),
).items() if works(deed)]
"""


def test_a_server_reaches_only_what_its_capabilities_allow(tmp_path):
    host, diary = faulty_host(tmp_path), tmp_path / "person" / "diary"
    diary.parent.mkdir()
    diary.write_text("dear diary")
    host.environment |= {"HOME": str(diary.parent), "ANTHROPIC_API_KEY": "dummy", "SOMETHING_ELSE": "private"}
    with host, socket.create_server(("127.0.0.1", 0)) as server:
        code = TRIES.format(diary=str(diary), home=str(host.home), pid=host.process.pid, port=server.getsockname()[1])
        for capabilities, more in (
            ([], []),
            (["network", "sockets"], ["connect"]),
            (["files.read"], ["read_person"]),
            (["files.write"], ["read_person", "write_person"]),
        ):
            id = f"acme.with-{'-'.join(capabilities).replace('.', '-')}"
            install_server(host, id, capabilities=capabilities)
            assert run(host, code, id) == ["read_own", "write_data", *more], capabilities
            assert state(host, id)["confined"]

        assert run(host, "result = open('/proc/self/status').read().split('CapEff:')[1].split()[0]", id) == "0" * 16
        own = {"PATH", "HOME", "PWD", "LANG", "OUTRIDER_RUN", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"}
        assert set(run(host, "result = list(os.environ)", id)) == own


def test_without_bubblewrap_it_says_so_and_a_server_is_still_not_the_person(tmp_path):
    host = faulty_host(tmp_path)
    broken = tmp_path / "bin" / "bwrap"
    broken.write_text("#!/bin/sh\necho 'No permissions to create new namespace' >&2; exit 1\n")
    broken.chmod(0o755)
    assert confinement({"PATH": str(host.project)}).reason == "bubblewrap is not installed."
    with host:
        install_server(host)
        code = f"""
import socket
os.chdir({str(host.home)!r})
local = socket.socket(socket.AF_UNIX)
local.connect('host.sock')
local.sendall(b'GET /api/v1/sessions/run HTTP/1.0\\r\\n\\r\\n')
result = local.recv(12).decode()
"""
        assert run(host, code) == "HTTP/1.1 403"
        assert not state(host)["confined"]
        assert "No permissions to create new namespace" in state(host)["unconfined_because"]
        assert "not confined" in log(host)[0][1]


def confined_output(tmp_path, command, path, permits=()):
    home = tmp_path / "outrider"
    (folder := home / "package").mkdir(parents=True, exist_ok=True)
    launch = Launch(command, permits, folder, home / "data", home, {"PATH": f"{path}:/usr/bin:/bin"})
    daemon = launch.daemon("owner", confined=True)
    return subprocess.run(daemon.command, env=daemon.environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("way", ["venv", "copied venv", "link", "shim", "script"])
def test_an_interpreter_outside_the_system_works_and_its_neighbours_stay_hidden(tmp_path, way):
    prefix, python = tmp_path / "prefix", Path(sys.executable)
    (private := prefix / "share" / "keyring").parent.mkdir(parents=True)
    private.touch()
    code, folder = f"import os, json; print(os.path.exists({str(private)!r}))", prefix / "bin"
    command = ["snake", "-c", code]
    if way.endswith("venv"):
        copies = ["--copies"] if way == "copied venv" else []
        subprocess.run([python, "-m", "venv", "--without-pip", *copies, prefix], check=True)
        next(prefix.glob("lib/*/site-packages")).joinpath("installed.py").touch()
        command = ["python3", "-c", f"import installed; {code}"]
    elif way == "shim":
        (folder := tmp_path / "pyenv" / "shims").mkdir(parents=True)
        shutil.copy("/bin/echo", folder.with_name("version"))
        (folder / "snake").write_text(f"#!/bin/sh\n[ -e {private} ] || exec {folder.with_name('version')} False\n")
        (folder / "snake").chmod(0o755)
    else:
        folder.mkdir()
        (folder / "snake").symlink_to(python)
    if way == "script":
        (script := tmp_path / "outrider" / "package" / "serve").parent.mkdir(parents=True)
        script.write_text(f"#!/usr/bin/env snake\n{code}")
        script.chmod(0o755)
        command = ["./serve"]

    done = confined_output(tmp_path, command, folder)
    assert done.stdout == "False\n", done.stderr


@pytest.mark.parametrize("files", [(), ("files.read",), ("files.write",)])
def test_only_the_capability_shows_what_is_under_run(tmp_path, files):
    """The test's own /run, in a mount namespace, stands in for the machine's."""
    home = tmp_path / "outrider"
    home.mkdir()
    for permits, seen in ((files, ""), ((*files, "sockets"), "service.sock\n")):
        daemon = Launch(["ls", "/var/run/"], permits, home, home / "data", home, SYSTEM).daemon("", confined=True)
        outer = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/run", "--dir", "/run/service.sock"]
        assert subprocess.run([*outer, *daemon.command], capture_output=True, text=True, check=False).stdout == seen
