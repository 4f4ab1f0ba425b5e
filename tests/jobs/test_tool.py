import json

from actors.jobs.admission import MOST_OF_SESSION
from tests.jobs.rig import WAIT_FOR_GO, add, ended, output
from tests.support.host import OUTRIDER
from tests.support.waiting import until


def call(host, session, **arguments):
    return host.api.post(f"/sessions/{session}/tools", json={"tool": "job", "arguments": arguments}).json()


def test_a_session_has_only_its_own_jobs_with_the_persons_leave(stand_in_host):
    host = stand_in_host
    session, other = host.run("demo", '[[outrider job {"command": "touch denied"}]]'), host.run("demo", "Hello")
    assert host.wait(session) == "requires_action"
    request = host.post(f"/sessions/{session}/answer", decision="deny")
    assert "outside the agent's sandbox" in request["title"] and request["text"] == "touch denied"
    host.until_said(session, "did not allow this")
    assert host.get("/jobs")["jobs"] == []

    command = f"{OUTRIDER} tool job action=list && {OUTRIDER} approve {session}"
    host.send(session, f"[[outrider job {json.dumps({'command': command, 'name': 'nosy'})}]]")
    assert host.wait(session) == "requires_action"
    host.post(f"/sessions/{session}/answer", decision="always")
    job = until(lambda: host.get("/jobs")["jobs"])[0]["id"]
    assert ended(host, job)["exit_status"] == 1
    assert '"name": "nosy"' in output(host, job) and "for the person to do" in output(host, job)
    until(lambda: any(f"Your job {job} (nosy) has ended: failed" in text for text in host.texts(session, "user")))
    assert call(host, session, action="read", id=job)["result"]["output"] == output(host, job)

    persons = add(host, "sleep 40")
    assert call(host, other, action="list")["result"] == []
    for caller, foreign in (other, job), (session, persons):
        assert {call(host, caller, action=action, id=foreign)["code"] for action in ("read", "stop")} == {"not_found"}
    assert "every 15 minutes" in call(host, session, command="true", cron="*/5 * * * *")["reason"]
    own = [call(host, session, command="true", delay=3600)["result"]["id"] for _ in range(MOST_OF_SESSION)]
    assert call(host, session, command="true")["code"] == "too_many_jobs"
    assert call(host, session, action="stop", id=own[0])["result"]["state"] == "done"
    running = call(host, session, command="sleep 40")["result"]["id"]

    host.post(f"/sessions/{session}/close")
    assert ended(host, running)["reason"] == "Its session was closed."
    assert [each["id"] for each in host.get("/jobs")["jobs"] if each["state"] != "done"] == [persons]


def test_a_real_agent_is_told_once_of_a_job_that_ended_while_its_host_was_down(host):
    session = host.run("claude", f"[[run {OUTRIDER} tool job command='{WAIT_FOR_GO}; echo built']]")
    for _ in ("the agent's own command", "the job"):
        assert host.wait(session) == "requires_action"
        host.post(f"/sessions/{session}/answer", decision="once")
    host.until_said(session, '"state": "running"')
    host.kill()
    (host.project / "go").touch()
    host.start().until_said(session, "has ended: succeeded.\nThe end of its output:\nbuilt")
    assert host.restart().wait(session) == "idle"
    assert [item["by_outrider"] for item in host.items(session, "user")] == [False, True]
