import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx

from tests.support.host import Host

ROOT = Path(__file__).parents[1]


def test_the_wheel_carries_the_page_and_works_in_any_folder(tmp_path):
    """The tests have no network, so the dependencies come from this environment and npm's cache."""
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    install = [
        "--python",
        environment / "bin" / "python",
        "install",
        "--no-deps",
        "--no-index",
        *tmp_path.glob("*.whl"),
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    host = Host(tmp_path, {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)})
    host.command[0] = str(environment / "bin" / "outrider")
    for name in ("actors", "bus", "json"):  # a person's project may have folders of any name
        (host.project / name).mkdir()
        (host.project / name / "__init__.py").write_text("raise SystemExit('shadowed')")
    with host:
        assert httpx.get(host.url).content == (packages / "frontend/web/dist/index.html").read_bytes()
        session = host.run("demo", "[[say hello]]")
        assert (host.wait(session), host.texts(session)) == ("idle", ["hello"])
        for command in (
            ["new", "me.hello", "--level", "server"],
            ["check", "me.hello"],
            ["install", "me.hello", "--yes"],
        ):
            subprocess.run([host.command[0], "plugin", *command], cwd=host.project, env=host.environment, check=True)
