"""A workflow as it is written, in a file or in a call of ``delegate``, and what is refused before anything starts."""

import os
import re
from collections.abc import Collection, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from actors.runs.shapes import RunSpec, Seconds
from wrappers.documents import BadEntry, Keys, convert
from wrappers.permissions import Permission

MAX_TASKS = 1_000
MAX_BYTES = 900_000
MAX_PROMPT = 40_000
MAX_QUOTED = 250
PARALLEL, MAX_PARALLEL = 8, 200
KEY = re.compile(r"[\w-]{1,40}")
REFERENCE = re.compile(r"\{\{(\{\{(?:(?!\{{4}).)*?\}\})\}\}|\{\{ *([\w.-]+) *\}\}")
"""Either text in doubled braces, which stands for itself in single ones, or a task's key."""

Title = Annotated[str, Meta(max_length=200)]
Name = Annotated[str, Meta(min_length=1, max_length=1_000)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a task may set for itself, and a workflow for all of its tasks."""

    harness: Name | None = None
    host: Name | None = None
    labels: tuple[str, ...] | None = None
    cwd: Name | None = None
    model: Name | None = None
    worktree: bool | None = None
    permission: Permission | None = None
    idle_seconds: Seconds | None = None
    cap_seconds: Seconds | None = None


class Step(Settings, frozen=True, kw_only=True):
    """A task. It starts once all that it `needs` have completed. `{{KEY}}` in its prompt is that task's result."""

    key: str
    prompt: Annotated[str, Meta(max_length=MAX_PROMPT)]
    needs: tuple[str, ...] = ()
    title: Title | None = None

    @property
    def references(self) -> list[str]:
        return [key for _, key in REFERENCE.findall(self.prompt) if key]

    @property
    def quoted(self) -> list[str]:
        """The tasks whose results its prompt gets."""
        return list(dict.fromkeys([*self.references, *self.needs]))


class Plan(Settings, frozen=True, kw_only=True):
    """A workflow's tasks and their defaults. No more than `parallel` run at once."""

    tasks: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MAX_TASKS)]
    title: Title | None = None
    parallel: Annotated[int, Meta(ge=1, le=MAX_PARALLEL)] = PARALLEL

    def spec(self, step: Step, prompt: str) -> RunSpec:
        given = ((name, getattr(source, name)) for source in (self, step) for name in Settings.__struct_fields__)
        chosen = {name: value for name, value in given if value is not None}
        return RunSpec(**chosen, prompt=prompt, title=step.title or step.key)

    def within(self, folder: str) -> "Plan":
        """Take relative folders, and missing ones, as starting from ``folder``."""

        def anchored(cwd: str) -> str:
            return cwd if cwd.startswith("~") else os.path.normpath(os.path.join(folder, cwd))

        tasks = tuple(replace(step, cwd=anchored(step.cwd)) if step.cwd else step for step in self.tasks)
        return replace(self, cwd=anchored(self.cwd or "."), tasks=tasks)


def read_plan(values: dict[str, Any]) -> Plan:
    if isinstance(values.get("tasks"), dict):
        raise BadEntry(["tasks"], 'begin each task with a line [[tasks]], and name it with key = "…"')
    return convert(values, Plan)


def check_plan(plan: Plan) -> None:
    if len(msgspec.json.encode(plan)) > MAX_BYTES:
        raise BadEntry([], f"a workflow may have {MAX_BYTES:,} bytes")
    places: dict[str, int] = {}
    for place, step in enumerate(plan.tasks):
        if not KEY.fullmatch(step.key):
            raise BadEntry(["tasks", place, "key"], "a key has 1 to 40 letters, digits, dashes and underscores")
        if places.setdefault(step.key, place) != place:
            raise BadEntry(["tasks", place, "key"], f"an earlier task also has the key {step.key!r}")
    for place, step in enumerate(plan.tasks):
        _check_step(plan, step, ["tasks", place], places)
    upstream: dict[str, int] = {}  # each a set of places, as bits
    for key in _in_order(plan, places):
        step, upstream[key] = plan.tasks[places[key]], 0
        for need in step.needs:
            upstream[key] |= upstream[need] | 1 << places[need]
        for name in step.references:
            if name not in places or not upstream[key] >> places[name] & 1:
                literal = "{{" * 2 + name[:100] + "}}" * 2
                problem = f"{name[:100]!r} is not a task upstream of {key!r}. Add it to needs, or write {literal}"
                raise BadEntry(["tasks", places[key], "prompt"], f"{problem} for the text {literal[2:-2]}")


def _check_step(plan: Plan, step: Step, at: Keys, keys: Collection[str]) -> None:
    if not step.prompt.strip():
        raise BadEntry([*at, "prompt"], f"the prompt of {step.key!r} is empty")
    if not (step.harness or plan.harness):
        raise BadEntry(at, f"{step.key!r} has no harness. Give it one, or set one at the top for all tasks")
    if unknown := [need for need in step.needs if need not in keys]:
        raise BadEntry([*at, "needs"], f"no task has the key {unknown[0][:100]!r}")
    if len(set(step.needs)) < len(step.needs):
        raise BadEntry([*at, "needs"], f"{step.key!r} names a task twice")
    if len(step.quoted) > MAX_QUOTED:
        raise BadEntry([*at, "needs"], f"a task may take the results of {MAX_QUOTED} others")


def _in_order(plan: Plan, places: Mapping[str, int]) -> list[str]:
    try:
        return list(TopologicalSorter({step.key: step.needs for step in plan.tasks}).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise BadEntry(["tasks", places[cycle[0]], "needs"], f"this is a cycle: {' needs '.join(cycle)}") from None


def check_places(plan: Plan, hosts: Mapping[str, Collection[str] | None], home: str) -> None:
    """``hosts`` has each one's harnesses, or None if it is away. ``home`` is where a task goes that names no host."""
    for place, step in enumerate(plan.tasks):
        spec = plan.spec(step, step.prompt)
        host = spec.host or ("auto" if spec.labels else home)
        if host != "auto" and host not in hosts:
            at: Keys = ["tasks", place] if step.host else []
            raise BadEntry([*at, "host"], f"there is no host {host!r}. There are: {', '.join(hosts)}")
        offers = list(hosts.values()) if host == "auto" else [hosts[host]]
        known = sorted({harness for offer in offers for harness in offer or ()})
        if spec.harness not in known and None not in offers:
            at, who = ["tasks", place] if step.harness else [], "the fleet" if host == "auto" else host
            raise BadEntry([*at, "harness"], f"{who} has no harness {spec.harness!r}. It has: {', '.join(known)}")
