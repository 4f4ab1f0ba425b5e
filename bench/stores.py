"""How fast stored conversations are listed and read. The files are copies of one that the real Claude Code writes."""

import json
import os
import re
import statistics
import subprocess
import time
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil

from actors.store.shapes import stored_id
from bench.files import seconds
from bench.forward import delays
from bench.rig import MIB, cpu_seconds, idle_sessions, memory_mib, scratch
from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from tests.support.host import Host
from tests.support.waiting import until

DISTINCT_FILES, PROJECTS = 1_000, 100  # the others are hard links, to spare the disk
OWN_ID = re.compile(rb'(?<="uuid":")[^"]+|(?<="id":")(?:msg|toolu)_[^"]+')
Rows = Iterator[tuple[str, str]]


def stores() -> Rows:
    opening, turn = real_transcript()
    for count in (5_000, 50_000):
        yield from _listing(opening + turn, count)
    for megabytes in (100, 1_000):
        yield from _reading(opening, turn, megabytes)


def real_transcript() -> tuple[bytes, bytes]:
    """Return the lines of a first turn, and those of a second with a tool call."""
    with scratch() as (folder, _), ScriptedModel() as model:
        environment, stages = agent_environment(folder / "home", model.port), []
        for prompt in (["[[stream 200]]"], ["[[run seq 1000]][[stream 200]]", "--continue"]):
            command = ["claude", "-p", *prompt, "--allowedTools", "Bash"]
            subprocess.run(command, env=environment, cwd=folder, input=b"", capture_output=True, check=True)
            stages += map(Path.read_bytes, folder.glob("home/.claude/projects/*/*.jsonl"))
    return stages[0], stages[1].removeprefix(stages[0])


def _listing(transcript: bytes, count: int) -> Rows:
    with scratch() as (folder, environment):
        paths = [folder / f"claude/projects/{number % PROJECTS}/{uuid.uuid4()}.jsonl" for number in range(count)]
        for number, path in enumerate(paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            if number < DISTINCT_FILES:
                path.write_bytes(transcript)
                os.utime(path, (time.time() - 60 * number,) * 2)
            else:
                path.hardlink_to(paths[number % DISTINCT_FILES])
        with Host(folder, environment | {"CLAUDE_CONFIG_DIR": str(folder / "claude")}) as host:
            sessions, name = idle_sessions(host, 4), f"{count:,} conversations"
            before = memory_mib(host)

            def first_page() -> None:
                while (page := host.get("/conversations"))["incomplete"]:
                    pass
                assert len(page["conversations"]) == 50

            def is_catalogued() -> bool:
                return not host.get("/conversations", cwd="/nowhere")["incomplete"]

            began = time.monotonic()
            yield f"{name}: first page, with no catalogue", _ms(seconds(first_page))
            yield f"{name}: token p50 / p99, Stop p50 meanwhile", delays(host, sessions)
            until(is_catalogued, patience=600)
            yield f"{name}: all catalogued within", f"{time.monotonic() - began:.0f} s"
            yield f"{name}: first page, warm", _ms(statistics.median(seconds(first_page) for _ in range(21)))
            yield f"{name}: growth of the host", f"{memory_mib(host) - before:.0f} MiB"
            yield f"{name}: until a new one is announced", _ms(_appearance(host, paths[0].parent, transcript))
            spent = cpu_seconds(host)
            time.sleep(3)
            yield f"{name}: idle CPU", f"{(cpu_seconds(host) - spent) / 3:.2%}"
            host.restart()
            yield f"{name}: first page after a restart", _ms(seconds(first_page))


def _appearance(host: Host, project: Path, transcript: bytes) -> float:
    conversation = str(uuid.uuid4())
    with host.socket() as socket:
        socket.send(json.dumps({"type": "watch_conversations"}))
        socket.recv()
        began = time.monotonic()
        (project / f"{conversation}.jsonl").write_bytes(transcript)
        while socket.recv(10) and conversation not in json.dumps(host.get("/conversations")):
            pass
        return time.monotonic() - began


def _reading(opening: bytes, turn: bytes, megabytes: int) -> Rows:
    with scratch() as (folder, environment):
        path = folder / f"claude/projects/one/{uuid.uuid4()}.jsonl"
        path.parent.mkdir(parents=True)
        write_long(path, opening, turn, megabytes * 10**6)
        with Host(folder, environment | {"CLAUDE_CONFIG_DIR": str(folder / "claude")}) as host:
            session, process = stored_id(host.name, "claude", path.stem), psutil.Process(host.process.pid)
            host.get("/conversations")
            before = process.memory_info().rss
            taken = seconds(partial(host.get, f"/sessions/{session}/items", limit=100))
            peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) * 1024
            name = f"A transcript of {megabytes:,} MB"
            yield f"{name}: last 100 items, peak growth", f"{_ms(taken)}, {(peak - before) / MIB:.0f} MiB"
            began = time.monotonic()
            until(lambda: host.api.get(f"/sessions/{session}/rewind").is_success, patience=600)  # it outlasts a request
            yield f"{name}: copying it into the journal", f"{time.monotonic() - began:.0f} s"


def write_long(path: Path, opening: bytes, turn: bytes, size: int) -> None:
    """Each copy of the turn has ids of its own, and follows the one before."""
    first_parent, last = (re.findall(rb'"uuid":"([^"]+)', part)[-1] for part in (opening, turn))
    ids = re.compile(b"|".join({first_parent, *OWN_ID.findall(turn)}))
    pieces, names = ids.split(turn), [*ids.findall(turn), b""]
    with path.open("wb") as file:
        file.write(opening)
        parent = first_parent
        while file.tell() < size:
            fresh = {name: name and name[:-12] + os.urandom(6).hex().encode() for name in names} | {
                first_parent: parent
            }
            file.write(b"".join(piece + fresh[name] for piece, name in zip(pieces, names, strict=True)))
            parent = fresh[last]


def _ms(taken: float) -> str:
    return f"{taken * 1000:.0f} ms"
