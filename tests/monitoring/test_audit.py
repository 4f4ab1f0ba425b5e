import json

import httpx
from websockets.sync.client import connect

from tests.support.host import OUTRIDER
from tests.support.waiting import until

APPROVAL = (
    "python emit(type='control_request', request_id='r', request={'subtype': 'can_use_tool', 'tool_name': 'Bash', "
    "'tool_use_id': 't', 'input': {'command': 'deploy --password hunter22 now'}}); sys.stdin.readline()"
)


def test_who_did_what_is_recorded_without_texts_or_secrets(fleet):
    hub, worker = fleet.hub, fleet.add("worker")
    session = fleet.run(worker, APPROVAL)
    assert hub.wait(session) == "requires_action"
    hub.cli("approve", session)
    hub.wait(session)
    hub.api.post(f"/sessions/{session}/answer", json={"reason": "private words"})
    hub.api.patch(f"/sessions/{session}", json={"seen": 1})
    hub.api.patch(f"/sessions/{session}", json={"starred": True})
    hub.api.patch(f"/drafts/{session}", json={})
    for _ in range(3):
        httpx.post(f"{hub.url}/api/v1/sessions/{session}/close", trust_env=False, verify=False)
    link = hub.login_url()
    httpx.get(link, headers={"user-agent": "Firefox/1 Linux"}, trust_env=False, verify=False)
    shell = fleet.run(worker, harness="shell")
    for _ in range(2):
        url = f"{hub.url.replace('http', 'ws')}/api/v1/sessions/{shell}/terminal"
        with connect(url, additional_headers=hub.headers, proxy=None):
            pass
    hub.restart()

    entries = hub.get("/audit")["entries"]
    assert [(each["kind"], each["who"], each["action"], each["host"], each["outcome"]) for each in entries] == [
        ("local", "local", "create_token", "hub", "ok"),
        ("token", "tests", "invite_host", "hub", "ok"),
        ("token", "tests", "create_session", "worker", "ok"),
        ("local", "local", "answer_request", "worker", "ok"),
        ("token", "tests", "answer_request", "worker", "no_request"),
        ("token", "tests", "mark_session", "worker", "ok"),
        ("stranger", "", "close_session", "hub", "unauthorized"),
        ("token", "tests", "login_link", "hub", "ok"),
        ("browser", "Firefox · Linux", "log_in", "hub", "ok"),
        ("token", "tests", "create_session", "worker", "ok"),
        ("token", "tests", "view_terminal", "worker", "ok"),
    ]
    until(lambda: hub.api.get(f"/sessions/{session}").is_success)
    [approval] = hub.cli_json("audit", "--who", "local", "--session", session[:5], "--since", "1h")
    assert approval["details"].items() >= {"decision": "once", "command": "deploy --password [redacted] now"}.items()
    assert "no_request" in hub.cli("audit", "--refused", "--host", "worker").stdout
    assert hub.get("/audit", before=4, limit=2) == {"entries": entries[1:3], "more": True}
    assert hub.api.get("/audit", params={"after": 10**30}).status_code == 400
    stored = (hub.home / "logs" / "audit.jsonl").read_text()
    assert not [text for text in ("emit(", "private words", "hunter22", hub.token, link[-20:]) if text in stored]

    hub.until_host("worker")
    assert [each["action"] for each in hub.cli_json("audit", "--kept-by", "worker")] == ["create_token"]
    assert json.loads(stored.splitlines()[0]) == entries[0]


def test_an_agent_that_tries_to_change_something_is_named(stand_in_host):
    host = stand_in_host
    session = host.run("claude", f"python os.system({OUTRIDER!r} + ' token create mine')")
    until(lambda: host.get("/audit", who="agent")["entries"])
    [entry] = host.get("/audit", refused=True)["entries"]
    assert (entry["who"], entry["action"], entry["outcome"]) == (session, "create_token", "forbidden")
