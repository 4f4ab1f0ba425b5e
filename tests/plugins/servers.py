"""Installs the obliging server as a plugin, and looks at its processes."""

import sys
from pathlib import Path

from tests.plugins.support import install, write_plugin
from tests.support.fleet import faulty_host
from tests.support.waiting import until
from wrappers.process.tree import members_of

ID = "acme.hello"
SOURCE = Path(__file__).with_name("obliging_server.py").read_text()
FOREVER = "threading.Event().wait()"


def hasty_host(folder):
    host = faulty_host(folder)
    host.command[:4] = [sys.executable, "-I", "-m", "tests.plugins.hasty_host"]
    return host


def write_server(parent, id=ID, contributes=None, **fields):
    contributes = {"operations": [{"id": "run", "title": "Run"}], **(contributes or {})}
    fields = {"server": ["python3", "-S", "server.py"], "contributes": contributes, **fields}
    return write_plugin(parent / "sources", id, {"server.py": SOURCE}, **fields)


def install_server(host, id=ID, **fields):
    return install(host, write_server(host.project, id, **fields))


def attempt(host, code="", id=ID, /, **query):
    """Return the body of the response, which has a ``result`` or else a ``code`` and a ``reason``."""
    return host.api.post(f"/plugins/{id}/operations/run", json={"code": code}, params=query).json()


def run(host, code="", id=ID, /, **query):
    answer = attempt(host, code, id, **query)
    assert "result" in answer, answer
    return answer["result"]


def state(host, id=ID, /, **query):
    return host.get(f"/plugins/{id}/server", **query)


def until_state(host, wanted, id=ID, /, **query):
    until(lambda: state(host, id, **query)["state"] == wanted, lambda: state(host, id, **query))


def log(host, id=ID, /, **query):
    return [(line["source"], line["text"]) for line in host.get(f"/plugins/{id}/logs", **query)]


def processes(host, id=ID):
    return members_of(str(host.home / "guard" / "helpers" / f"plugin-{id}" / "run"))
