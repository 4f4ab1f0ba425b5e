"""Three hosts, each on a small disk and in a network of its own. It needs the namespaces that ``__main__`` makes."""

import ctypes
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from tests.chaos import testimony
from tests.model.bill import Bill
from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from tests.support.isolation import CLONE_NEWNET
from tests.support.network import Network, NetworkedHost
from tests.support.waiting import PATIENCE
from wrappers.process.agent import RUN_VARIABLE

ROOT = Path(__file__).parents[2]
CONFIG = 'disk_reserve_mb = 16\nnotification_seconds = 0.2\nruns.trusted_hosts = ["east", "west"]\n'
FREE_BYTES = 80 * 1024 * 1024
FOLLOWERS = ["actors.search.indexer"], ["actors.ledger.ingester"]
STAND_IN = f"""#!{os.path.realpath(sys.executable)} -IS
import sys
sys.path.append({str(ROOT)!r})
from tests.chaos.agent import main
main()
"""


class Refused(Exception):
    """``status`` is 0 if no answer came."""

    def __init__(self, status, code, reason):
        super().__init__(f"{status} {code}: {reason}")
        self.status, self.code = status, code


class ChaosHost(NetworkedHost):
    def __init__(self, folder, name, namespace, _=0):
        super().__init__(folder, name, namespace)
        self.namespace = namespace
        self.life = threading.Lock()
        """Held while it is down."""
        self.command[len(namespace.entry)] = sys.executable
        self.command[len(namespace.entry) + 1 : 0] = ["-I", "-m", "tests.chaos.host_program"]

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.settimeout(PATIENCE)
            connection.connect(os.path.realpath(self.home / "host.sock"))
        except OSError:
            connection.close()
            raise
        return connection

    def call(self, method, path, **body):
        """Unlike ``api``, any thread may use this at any moment."""
        try:
            with closing(HTTPConnection("local")) as connection:
                connection.sock = self.connect()
                connection.request(method, f"/api/v1{path}", json.dumps(body).encode() if method == "POST" else None)
                response = connection.getresponse()
                status, text = response.status, response.read()
        except (OSError, HTTPException) as error:
            raise Refused(0, "no_answer", repr(error)) from None
        if status != 200:
            raise Refused(status, **json.loads(text))
        return json.loads(text)

    def insist(self, method, path, **body):
        """Ask again until the request is accepted or refused for good, as the protocol tells clients to."""
        deadline = time.monotonic() + 2 * PATIENCE
        while True:
            try:
                return self.call(method, path, **body)
            except Refused as refusal:
                if 400 <= refusal.status < 500 or time.monotonic() > deadline:
                    refusal.add_note(f"{self.name}: {method} {path}")
                    raise
            time.sleep(0.1)


class Rig:
    """It needs no cleaning up, since all that it starts ends with the namespaces."""

    def __init__(self, folder, *, real, plant):
        self.folder, self.real = folder, real
        self.testimony = folder / "testimony.jsonl"
        self.bill = Bill()
        self.bill.distinct = True
        self._plant = plant

    def start(self):
        network = Network(self.folder, self._equip).__enter__()
        self.hub = network.hub
        with ThreadPoolExecutor() as pool:
            self.hosts = [self.hub, *pool.map(network.add, ["east", "west"])]
        return self

    def _equip(self, folder, name, namespace, *_):
        host = ChaosHost(folder, name, namespace)
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={FREE_BYTES}", name, host.home], check=True)
        (host.home / "config.toml").write_text(CONFIG)
        if self.real:
            with ThreadPoolExecutor(1) as pool:  # the thread stays in the host's network, and so must end
                model = pool.submit(_model_in, namespace).result()
            model.bill, model.player = self.bill, testimony.ModelWitness(self.testimony)
            host.environment |= agent_environment(folder / "home", model.__enter__().port)
        else:
            (folder / "bin" / "claude").write_text(STAND_IN)
        host.environment |= {testimony.VARIABLE: str(self.testimony), "CHAOS_PLANT": "1" * self._plant}
        return host

    def begin_round(self):
        self.testimony.write_text("")
        self.billed_before = len(self.bill.lines)
        for host in self.hosts:  # so that a disk stays quick to fill, however long the run
            size = shutil.disk_usage(host.home).used + FREE_BYTES
            subprocess.run(["mount", "--options-source=disable", "-o", f"remount,size={size}", host.home], check=True)

    def host(self, name):
        return next(host for host in self.hosts if host.name == name)

    def agents(self):
        """The processes of each run of an agent, by its folder, the oldest first."""
        runs = {}
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if folder := process.environ().get(RUN_VARIABLE):
                    runs.setdefault(Path(folder), []).append(process)
        return runs

    def strays(self):
        """Every process here that is neither the rig's, nor a host, nor one of the followers that a host keeps."""
        hosts = {host.process.pid for host in self.hosts}
        ours = {1, os.getpid(), *hosts, *(host.namespace.pid for host in self.hosts)}
        strays = []
        for process in psutil.process_iter():
            with suppress(psutil.NoSuchProcess):
                command = " ".join(process.cmdline()) or f"{process.name()} <{process.status()}>"
                follows = process.ppid() in hosts and command.split()[3:4] in FOLLOWERS
                if process.pid not in ours and not follows:
                    strays.append(f"{process.pid}, child of {process.ppid()}: {command[:200]}")
        return strays


def _model_in(namespace):
    with open(f"/proc/{namespace.pid}/ns/net") as network:
        assert ctypes.CDLL(None).setns(network.fileno(), CLONE_NEWNET) == 0
    return ScriptedModel()
