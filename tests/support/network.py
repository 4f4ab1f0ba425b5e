"""A fleet whose machines are network namespaces, joined by cables that a test can damage.

A namespace has no name, and lasts only while a process is in it. So nothing is left behind, and fleets cannot collide.
Tests reach each host through its Unix socket, which no fault touches.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import httpx
from websockets.sync.client import unix_connect

from tests.support import stand_in
from tests.support.host import OUTRIDER, Host
from tests.support.waiting import PATIENCE

HUB = "10.0.0.1"
NEEDS_USER_NAMESPACE = os.getuid() != 0

EVERYTHING = ""
DATA = "ip length > 80"
"""What carries a frame. Bare acknowledgements pass, so the other direction flows on."""


def tool(name):
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    assert path, f"{name} is missing. These tests need Linux, with the packages util-linux, iproute2 and nftables."
    return path


class Namespace(ExitStack):
    """``beside`` is another whose owner it shares, as the two ends of a cable must."""

    def __init__(self, beside=None):
        super().__init__()
        owner = ["--user", "--map-root-user"] if NEEDS_USER_NAMESPACE and not beside else []
        command = [*(beside.entry if beside else []), tool("unshare"), *owner, "--net", "sh", "-c", "echo; exec cat"]
        holder = self.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert holder.stdout.readline(), "This system allows no network namespace, which these tests need."
        self.pid = holder.pid
        user = ["--user", "--preserve-credentials"] if NEEDS_USER_NAMESPACE else []
        self.entry = [tool("nsenter"), f"--target={self.pid}", *user, "--net"]
        self.ip("link set lo up")

    def run(self, *command, **options):
        done = subprocess.run(
            [*self.entry, *command], capture_output=True, text=True, timeout=PATIENCE, check=False, **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def ip(self, *commands):
        self.run(tool("ip"), "-batch", "-", input="\n".join(commands) + "\n")

    def nft(self, script):
        return self.run(tool("nft"), "--json", script)


class Direction:
    """One way along a cable. Packets are dropped as they arrive, so that their sender learns nothing."""

    def __init__(self, receiver, device):
        self._receiver, self._device = receiver, device
        self._chain = f"ip {device} arriving"
        receiver.nft(f"add table ip {device}; add chain {self._chain} {{ type filter hook input priority 0; }}")

    def drop(self, packets=EVERYTHING):
        self._receiver.nft(f"add rule {self._chain} iifname {self._device} {packets} counter drop")

    def dropped(self):
        entries = json.loads(self._receiver.nft(f"list chain {self._chain}"))["nftables"]
        steps = (step for entry in entries if "rule" in entry for step in entry["rule"]["expr"])
        return sum(step["counter"]["packets"] for step in steps if "counter" in step)

    def mend(self):
        self._receiver.nft(f"flush chain {self._chain}")


class Cable:
    def __init__(self, hub, host, number):
        self._host, self._subnet, device = host, f"10.1.{number}", f"cable{number}"
        self._addresses = itertools.count(2)
        hub.ip(
            f"link add {device} type veth peer name uplink netns {host.pid}",
            f"address add {self._subnet}.1/24 dev {device}",
            f"link set {device} up",
        )
        host.ip("link set uplink up")
        self.change_address()
        self.to_hub, self.to_host = Direction(hub, device), Direction(host, "uplink")

    def change_address(self):
        self._host.ip(
            "address flush dev uplink",
            f"address add {self._subnet}.{next(self._addresses)}/24 dev uplink",
            f"route replace {HUB} via {self._subnet}.1",
        )

    def drop(self, packets=EVERYTHING):
        self.to_hub.drop(packets)
        self.to_host.drop(packets)

    def mend(self):
        self.to_hub.mend()
        self.to_host.mend()


class NetworkedHost(Host):
    def __init__(self, folder, name, namespace, hours_ahead=0):
        super().__init__(folder, stand_in.install(folder / "bin"), name)
        skewed = [sys.executable, "-I", "-m", "tests.support.skewed_host", str(hours_ahead)]
        self.command[:1] = [*namespace.entry, *(skewed if hours_ahead else [OUTRIDER])]

    def start(self):
        super().start().api.close()
        self._socket_path = str((self.home / "host.sock").resolve())
        transport = httpx.HTTPTransport(uds=self._socket_path, limits=httpx.Limits(max_keepalive_connections=0))
        self.api = httpx.Client(base_url="http://local/api/v1", transport=transport, timeout=PATIENCE)
        return self

    def socket(self, **options):
        return unix_connect(self._socket_path, "ws://local/api/v1/ws", max_size=None, **options)


class Network(ExitStack):
    """A hub, to which ``add`` joins hosts. Each has a ``cable``."""

    def __init__(self, folder, kind=NetworkedHost):
        super().__init__()
        self._folder, self._kind = folder, kind
        self._numbers = itertools.count(1)

    def __enter__(self):
        self._centre = self.enter_context(Namespace())
        self._centre.ip(f"address add {HUB}/32 dev lo")
        self.hub = self.push(self._kind(self._folder / "hub", "hub", self._centre)).open_bus(f"{HUB}:7434")
        return self

    def add(self, name, hours_ahead=0):
        namespace = self.enter_context(Namespace(beside=self._centre))
        host = self.push(self._kind(self._folder / name, name, namespace, hours_ahead))
        host.cable = Cable(self._centre, namespace, next(self._numbers))
        program = host.command[len(namespace.entry) : host.command.index("serve")]
        code = self.hub.post("/invitations")["code"]
        namespace.run(*program, "join", code, "--name", name, "--no-serve", env=host.environment)
        host.start()
        self.hub.until_host(name)
        return host
