"""Makes the calls of a recipe, checks that each succeeded, and notes what it took."""

import json
import resource
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partialmethod
from pathlib import Path
from typing import Any, NamedTuple

from bench.rig import cpu_seconds
from bench.sweep.surface import command_for, commands, endpoint_for, name_of
from tests.support.host import Host


class Call(NamedTuple):
    """``variant`` has the names of the query's parameters, or the command's options."""

    name: str
    variant: str = ""

    def __str__(self) -> str:
        return self.name + self.variant

    @property
    def is_command(self) -> bool:
        return self.name.startswith("outrider")


class Cost(NamedTuple):
    """In milliseconds. ``host_cpu`` is that of the hub and the host, with the programs that they ran."""

    wall: float
    host_cpu: float
    command_cpu: float


class Stopwatch:
    """Calls go to ``hub``, and concern ``host`` wherever a query or an option can name one. Both may be the same.

    A recipe prepares through ``hub`` itself, which is not timed.
    """

    def __init__(self, hub: Host, host: Host) -> None:
        self.hub, self.host = hub, host
        self.costs: dict[Call, list[Cost]] = defaultdict(list)
        self._names = 0

    def request(self, method: str, path: str, /, query: dict[str, Any], **options: Any) -> Any:
        endpoint = endpoint_for(method, path)
        call = Call(name_of(endpoint), "?" * bool(query) + "&".join(query))
        if "host" in getattr(endpoint.types.get("query"), "__struct_fields__", ()):
            query = {"host": self.host.name, **query}
        with self.timing(call):
            response = self.hub.api.request(method, path, params=query, **options)
        assert response.is_success, f"{call}: {response.status_code} {response.text}"
        return response.json() if response.headers.get("content-type") == "application/json" else response.content

    def _with_query(self, method: str, path: str, /, **query: Any) -> Any:
        return self.request(method, path, query)

    def _with_body(self, method: str, path: str, /, **body: Any) -> Any:
        return self.request(method, path, {}, json=body)

    get, delete = partialmethod(_with_query, "GET"), partialmethod(_with_query, "DELETE")
    post, put = partialmethod(_with_body, "POST"), partialmethod(_with_body, "PUT")
    patch = partialmethod(_with_body, "PATCH")

    def cli(self, line: str, /, *more: object, on_host: bool = True, **options: Any) -> str:
        """``line`` is split at its spaces, and ``more`` is not."""
        words = [*line.split(), *map(str, more)]
        name = command_for(words)
        call = Call(name, "".join(f" {word}" for word in words if word.startswith("-") and word != "-"))
        if on_host and any("--host" in each.opts for each in commands()[name].params):
            words += ["--host", self.host.name]
        with self.timing(call):
            return str(self.hub.cli(*words, **options).stdout.strip())

    def cli_json(self, line: str, /, *more: object) -> Any:
        return json.loads(self.cli(line, *more, "--json"))

    @contextmanager
    def timing(self, call: Call) -> Iterator[None]:
        before = self._clocks()
        yield
        self.costs[call].append(
            Cost(*((end - start) * 1000 for start, end in zip(before, self._clocks(), strict=True)))
        )

    def _clocks(self) -> tuple[float, float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), sum(map(cpu_seconds, {self.hub, self.host})), children.ru_utime + children.ru_stime

    # For recipes

    def new_name(self) -> str:
        self._names += 1
        return f"{self.hub.name}{self._names}"

    def new_folder(self) -> Path:
        (folder := self.host.project.with_name("folders") / self.new_name() / "project").mkdir(parents=True)
        return folder

    def start(self, prompt: str, /, **fields: Any) -> str:
        return str(self.hub.run("claude", prompt, **{"host": self.host.name, "cwd": str(self.host.project), **fields}))

    def answered(self, prompt: str = "hello", /, **fields: Any) -> str:
        """Return a session that has had one turn."""
        session = self.start(prompt, **fields)
        assert self.hub.wait(session) == "idle"
        return session
