"""The system's nginx in front of a host, with the very snippet that the manual gives."""

import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.programs import system_program
from tests.support.waiting import until
from wrappers.process.http_side import free_port

MANUAL = Path(__file__).parents[2] / "docs" / "phone.md"


@contextmanager
def nginx(folder, server):
    """Run it with this ``server`` block."""
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.pid").unlink(missing_ok=True)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log {folder}/access.log; {scratch}\nserver {{ {server} }} }}"
    )
    with subprocess.Popen([system_program("nginx", "nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
            assert process.poll() is None, "nginx did not start"
            yield
        finally:
            process.kill()


@contextmanager
def behind_nginx(host, folder, edit=lambda snippet: snippet):
    """Restart a running host under /outrider of a proxy, and yield its direct URL. ``host.url`` is then the proxy's."""
    direct, port = host.url, free_port()
    snippet = edit(re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
    with nginx(folder, f"listen 127.0.0.1:{port};\n{snippet.replace('http://127.0.0.1:7433', direct)}"):
        (host.home / "config.toml").write_text(f'url = "http://127.0.0.1:{port}/outrider/"')
        host.restart()
        yield direct
