"""Limits on what is taken from an agent, at the unit that takes it."""

from unittest.mock import Mock

from actors.search.passages import passages_of
from actors.session.rules import read_rules
from tests.limits.sessions import PNG
from tests.limits.table import fits
from wrappers.addon_survey import Package, Survey
from wrappers.agent_json import read_json
from wrappers.rules import rule
from wrappers.timeline.commands import SlashCommand
from wrappers.timeline.health import Fault
from wrappers.timeline.images import recognise
from wrappers.timeline.items import Tool, User
from wrappers.timeline.tasks import Task
from wrappers.timeline.timeline import Timeline, TimelineState


@fits("The nesting of an agent's record")
def nesting(rig, n):
    return read_json(b"[" * n + b"]" * n)


@fits("An image in a tool's result")
def tool_image(rig, n):
    return recognise(PNG.ljust(n))


@fits("Listed tasks of a session")
def tasks(rig, n):
    timeline = Timeline(TimelineState())
    for each in range(n):
        timeline.put_task(Task(str(each), "command", "sleep", True, 0))
    return len(timeline.facts.tasks) == n


@fits("Slash commands of a session")
def commands(rig, n):
    timeline = Timeline(TimelineState())
    timeline.offer(SlashCommand(str(each)) for each in range(n))
    return len(timeline.state.commands) == n


@fits("Failed MCP servers and plugins")
def faults(rig, n):
    timeline = Timeline(TimelineState())
    timeline.report_faults("plugin", (Fault("plugin", str(each), "") for each in range(n)))
    return len(timeline.facts.faults) == n


@fits("A permission rule")
def permission_rule(rig, n):
    return rule("user", "allow", text := ("ls " * n)[:n]).text == text


@fits("An agent's own plugins and skills")
def addons(rig, n):
    survey = Survey()
    for each in range(n):
        survey.add("skill", str(each), rig.folder, Package())
    return len(survey.found) == n


@fits("A file that describes one")
def addon_file(rig, n):
    (file := rig.folder / "plugin.json").write_text("{}".ljust(n))
    return Survey().read("plugin", file, Package)


@fits("Indexed text of an item")
def indexed_text(rig, n):
    return "x" * n in next(passages_of([User("x" * n, "id")])).text


@fits("Indexed text of a tool's output")
def indexed_output(rig, n):
    return "x" * n in next(passages_of([Tool("Bash", text="x" * n)])).text


@fits("A line from an agent", "wrappers.process.spool.MAX_LINE", shrunk=2**22)
def line(rig, n):
    session = rig.start(text=f"python print('x' * {n}, flush=True)")
    rig.host.wait(session)
    return not any(notice["code"] == "record_too_long" for notice in rig.host.items(session, "notice"))


@fits("Listed permission rules")
def permission_rules(rig, n):
    driver = Mock(**{"agent.wrapper.rules": [rule("user", "allow", "ls")] * n})
    return not read_rules(driver, afresh=False).omitted
