"""The system's nginx in front of a host, with the very snippet that the manual gives."""

import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.programs import system_program
from tests.support.waiting import until

MANUAL = Path(__file__).parents[2] / "docs" / "phone.md"


@contextmanager
def behind_nginx(host, folder, edit=lambda snippet: snippet):
    """Restart a running host under /outrider of a proxy, and yield its direct URL. ``host.url`` is then the proxy's."""
    direct = host.url
    snippet = edit(re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log {folder}/access.log; {scratch}\n"
        f"server {{ listen 127.0.0.1:{port};\n{snippet.replace('http://127.0.0.1:7433', direct)} }} }}"
    )
    with subprocess.Popen([system_program("nginx", "nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            until(lambda: (folder / "nginx.pid").exists() or nginx.poll() is not None)
            assert nginx.poll() is None, "nginx did not start"
            (host.home / "config.toml").write_text(f'url = "http://127.0.0.1:{port}/outrider/"')
            host.restart()
            yield direct
        finally:
            nginx.kill()
