"""The faults. Each waits until it can really strike, mends what it broke, and says what it did."""

import os
import shutil
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import suppress
from urllib.parse import quote

import psutil

from tests.chaos.rig import Refused
from tests.support.network import DATA, EVERYTHING
from tests.support.waiting import until

DECK = ("hub", "host", "host", "agent", "agent", "actor", "actor", "actor", "link", "link", "client", "disk")
STEPS = ("stage", "dispatch", "_publish", "start", "end", "discard")
STEP_SECONDS = 1.5


def deal(chance):
    """Kinds of fault without end. Every dozen has them all."""
    while True:
        yield from chance.sample(DECK, len(DECK))


class Faults:
    def __init__(self, rig, evidence, watchers):
        self._rig, self._evidence, self._watchers = rig, evidence, watchers
        self._in_use = defaultdict(threading.Lock)

    def hub(self, chance, tell):
        self._kill(self._rig.hub, chance, tell)

    def host(self, chance, tell):
        self._kill(chance.choice(self._rig.hosts[1:]), chance, tell)

    def _kill(self, host, chance, tell):
        step = f"{chance.choice(['before', 'after'])} {chance.choice(STEPS)}"
        how, trigger = chance.choice(["SIGKILL", "SIGKILL", "SIGTERM", step]), host.home / "die-at"
        with host.life:
            assert host.process.poll() is None, f"{host.name} has died by itself"
            tell(f"{host.name} ends: {how}")
            if how == step:
                with suppress(OSError, subprocess.TimeoutExpired):  # on a full disk, or if the step never comes
                    trigger.write_text(step)
                    host.process.wait(STEP_SECONDS)
                trigger.unlink(missing_ok=True)
            host.stop() if how == "SIGTERM" else host.kill()
            time.sleep(chance.choice([0, 0, 1]) * chance.random())
            until(lambda: _starts(host))

    def agent(self, chance, tell):
        folder, processes = chance.choice(until(lambda: [each for each in self._rig.agents().items() if each[1][1:]]))
        victims = chance.choice([processes[1:2], processes[1:], processes])  # the first is the waiting shell
        session = folder.name.partition(".")[0]
        tell(f"the agent {folder.name} is killed: {len(victims)} of {len(processes)} processes")
        with self._evidence.blow(session, "kill"):
            for process in victims:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            until(lambda: all(map(_has_ended, {processes[0], *victims})), victims)

    def actor(self, chance, tell):
        host, moment = chance.choice(self._rig.hosts), chance.randrange(9)
        wanted = chance.choice(["session/", "session/", "session/", "journal", "gateway", "runs", "children", "", ""])

        def strike():
            with suppress(Refused):
                paths = [each["address"].partition("/")[2] for each in host.call("GET", "/actors")]
                path = chance.choice([path for path in paths if path.startswith(wanted)] or paths)
                logged = host.log.stat().st_size
                host.call("GET", f"/folders?prefix={quote(f'crash {path} {moment}')}")
                for _ in range(20):  # it may retire first, or its host be killed
                    time.sleep(0.05)
                    if f"{host.name}/{path} crashed".encode() in host.log.read_bytes()[logged:]:
                        return path
            return None

        tell(f"the actor {host.name}/{until(strike)} has crashed at moment {moment}")

    def link(self, chance, tell):
        host, seconds = chance.choice(self._rig.hosts[1:]), chance.choice([1, 2, 7]) * chance.uniform(0.5, 1)
        way, packets = chance.choice(["both", "both", "to_hub", "to_host"]), chance.choice([EVERYTHING, DATA])
        with self._in_use[host.cable]:
            tell(f"the link of {host.name} drops {'data' if packets else 'all'}, {way}, for {seconds:.1f} s")
            (host.cable if way == "both" else getattr(host.cable, way)).drop(packets)
            time.sleep(seconds)
            host.cable.mend()

    def client(self, chance, tell):
        watcher, seconds, hangs_up = chance.choice(self._watchers), chance.uniform(0.5, 4), chance.random() < 0.3
        with watcher.reading:
            tell(f"the client {watcher.name} stalls for {seconds:.1f} s{', and hangs up' * hangs_up}")
            time.sleep(seconds)
        if hangs_up:
            watcher.hang_up()

    def disk(self, chance, tell):
        host, seconds, greedy = chance.choice(self._rig.hosts), chance.uniform(0.3, 2.5), chance.random() < 0.5
        filler = host.home / "filler"
        with self._in_use[filler], self._evidence.blow(host.name, "disk"), filler.open("wb") as file:
            tell(f"the disk of {host.name} is full for {seconds:.1f} s{', and takes what is freed' * greedy}")
            end = time.monotonic() + seconds
            _fill(file)
            while time.monotonic() < end:
                time.sleep(0.02)
                if greedy:
                    _fill(file)
            filler.unlink()


def _starts(host):
    """As under a service manager, since it cannot open its journal on a disk with no room at all."""
    try:
        return host.start()
    except AssertionError:
        if "the disk is full" not in (last_words := host.log.read_text()[-2000:]).splitlines()[-1]:
            raise AssertionError(f"{host.name} does not start: {last_words}") from None
        host.kill()
        return None


def _fill(file):
    while free := shutil.disk_usage(file.name).free:
        with suppress(OSError):  # somebody was faster
            os.posix_fallocate(file.fileno(), os.fstat(file.fileno()).st_size, free)


def _has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
