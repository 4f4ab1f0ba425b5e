"""The agent's own sub-agents."""

from wrappers.conformance.subject import View
from wrappers.conformance.trial import AT_REST, Checks, Trial, unique
from wrappers.timeline.items import Assistant, Request, Tool

checks = Checks()


def calls(trial: Trial, view: View) -> list[Tool]:
    return [tool for tool in trial.items(Tool, view) if tool.agent]


def await_end(trial: Trial, status: str) -> Tool:
    def has_ended(view: View) -> bool:
        return [call.status for call in calls(trial, view)] == [status] and view.state in AT_REST

    return calls(trial, trial.wait(f"one sub-agent that ends as {status}", has_ended))[0]


@checks.add("subagents", "approvals", model=True)
def shows_a_sub_agent_apart_until_it_ends(trial: Trial) -> None:
    name, report = unique(), unique()
    trial.begin(trial.subject.sub_agent_script(f"[[run touch {name}]][[say {report}]]") + "[[say parent]]")
    trial.request()
    [call] = calls(trial, trial.wait("the sub-agent's call", lambda view: calls(trial, view)))
    trial.expect(call.status == "open", "the call to be open while its sub-agent waits")
    trial.wait("the request to name it", lambda view: any(each.asker for each in trial.items(Request, view)))
    trial.expect(trial.allow().parent == call.id, "the request to be under the call")
    call = await_end(trial, "done")
    trial.expect(call.text == report and call.agent and call.agent.model, "its report and its model on the call")
    work = [item for item in trial.view.items if item.parent == call.id]
    trial.expect(any(isinstance(item, Tool) and name in item.title for item in work), "its command under the call")
    said = [item.parent for item in trial.items(Assistant) if item.text == report]
    trial.expect(said == [call.id], "its words under the call, and only there")

    trial.begin(trial.subject.sub_agent_script(f"[[run touch {unique()}]]") + "[[say parent]]")
    trial.request()
    trial.session.stop()
    await_end(trial, "interrupted")
