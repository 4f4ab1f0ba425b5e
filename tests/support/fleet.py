"""A hub and its hosts, as real processes on loopback, with the stand-in as their ``claude``."""

import sys
from contextlib import ExitStack

from tests.support import stand_in
from tests.support.host import Host


def faulty_host(folder, name="local"):
    """Return a host, not yet started, whose faults a test can set off."""
    host = Host(folder, stand_in.install(folder / "bin"), name)
    host.command[:1] = [sys.executable, "-I", "-m", "tests.support.faulty_host"]
    return host


class Fleet(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def __enter__(self):
        self.hub = self.prepare("hub").open_bus()
        return self

    def prepare(self, name):
        """Return a host that is neither enrolled nor started, and that ends with the fleet."""
        return self.push(faulty_host(self.folder / name, name))

    def add(self, name, config=None, **invitation):
        host = self.hub.enrol(self.prepare(name), **invitation)
        if config:
            (host.home / "config.toml").write_text(config)
        host.start()
        self.hub.until_host(name)
        return host

    def run(self, host, text=None, harness="claude", **fields):
        """Start a session on ``host``, through the hub."""
        return self.hub.run(harness, text, host=host.name, cwd=str(host.project), **fields)
