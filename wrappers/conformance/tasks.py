"""Background tasks."""

from wrappers.conformance.subject import View
from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.timeline.items import Tool
from wrappers.timeline.tasks import Task

checks = Checks()


def begin_endless_command(trial: Trial, verb: str) -> Task:
    name = unique()

    def found(view: View) -> list[Task]:
        return [task for task in view.facts.tasks if name in task.title]

    trial.begin(f"[[{verb} touch {name}; tail -f {name} /dev/null]][[say went on]]")
    trial.allow()
    [task] = found(trial.wait("the command to be listed", found))
    return task


@checks.add("tasks", "approvals", model=True)
def lists_and_stops_tasks_singly(trial: Trial) -> None:
    first = begin_endless_command(trial, "spawn")
    trial.finish()
    second = begin_endless_command(trial, "spawn")
    trial.finish()
    with trial.subject.host_killed():
        pass
    listed = [(task.id, task.kind, task.background) for task in trial.view.facts.tasks]
    trial.expect(listed == [(first.id, "command", True), (second.id, "command", True)], "both to outlive the host")

    trial.session.change_task(first.id, "stop")
    trial.wait("only the other to be left", lambda view: [task.id for task in view.facts.tasks] == [second.id])
    trial.expect_refusal(lambda: trial.session.change_task(first.id, "stop"), "stopping a task that has ended")
    trial.session.close()
    trial.wait("the tasks to end with the agent", lambda view: view.state == "stopped" and not view.facts.tasks)
    trial.expect_usable()


@checks.add("backgrounding", "tasks", "approvals", model=True)
def moves_a_command_to_the_background(trial: Trial) -> None:
    task = begin_endless_command(trial, "run")
    trial.expect(not task.background and task.item == trial.one(Tool).id, "a task that the turn waits for")
    trial.session.change_task(task.id, "background")
    trial.finish()
    trial.expect([each.background for each in trial.view.facts.tasks] == [True], "the command to outlast the turn")
    trial.session.change_task(task.id, "stop")
    trial.wait("the task to end", lambda view: not view.facts.tasks)
