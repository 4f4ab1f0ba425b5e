"""What a host costs when it does nothing, and how soon it and its commands answer."""

import http.client
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

from bench.rig import cpu_seconds, idle_sessions, memory_mib, running_host, scratch
from tests.support.host import OUTRIDER

IDLE_SECONDS = 10


def memory() -> Iterator[tuple[str, str]]:
    with running_host() as host:
        host.get("/sessions")
        yield "Idle memory", f"{memory_mib(host):.1f} MiB PSS"
        idle_sessions(host, 1)
        with_one = memory_mib(host)
        count = 1
        for total in (20, 200):
            count += len(idle_sessions(host, total - count))
            yield f"Each idle session, of {total}", f"{(memory_mib(host) - with_one) / (total - 1):.2f} MiB PSS"
        host.api.close()
        time.sleep(1)
        before = cpu_seconds(host)
        time.sleep(IDLE_SECONDS)
        yield "CPU while idle, with those sessions", f"{(cpu_seconds(host) - before) / IDLE_SECONDS:.3%} of a core"


def start() -> Iterator[tuple[str, str]]:
    yield "Start to first HTTP 200", f"{statistics.median(_first_start_ms() for _ in range(9)):.0f} ms"


def commands() -> Iterator[tuple[str, str]]:
    with running_host() as host:
        [session, *_] = idle_sessions(host, 20)
        host.send(session, "records 60000 0 200")
        host.wait(session)
        for command in (["ls"], ["wait", session], ["log", session, "--tail", "50"], ["send", session, "hello"]):
            yield f"outrider {command[0]}, as a whole process", median_ms(lambda: host.cli(*command))  # noqa: B023
        yield "outrider log, 60,000 items", median_ms(lambda: host.cli("log", session), 3)
        yield "API: the last page of 60,000 items", median_ms(lambda: host.get(f"/sessions/{session}/items"))
        yield "API: a prompt, until it is on disk", median_ms(lambda: host.send(session, "hello"))
        yield "API: a new session", median_ms(lambda: host.run("claude", "hello"))


def median_ms(action: Callable[[], object], repeats: int = 9) -> str:
    def once() -> float:
        began = time.perf_counter()
        action()
        return (time.perf_counter() - began) * 1000

    return f"{statistics.median(once() for _ in range(repeats)):.1f} ms"


def _first_start_ms() -> float:
    with scratch() as (folder, environment):
        return start_ms(environment | {"OUTRIDER_HOME": str(folder / "home")})


def start_ms(environment: dict[str, str]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.perf_counter()
    with subprocess.Popen(
        [OUTRIDER, "serve", "--listen", str(port)], env=environment, stdout=subprocess.DEVNULL
    ) as process:
        while not _answers(port):
            assert process.poll() is None
            time.sleep(0.002)
        took = time.perf_counter() - began
        process.terminate()
    return took * 1000


def _answers(port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/api/v1/health")
        return connection.getresponse().status == 200
    return False
