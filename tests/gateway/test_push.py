import httpx
import pytest

from tests.support.push_service import PushService
from tests.support.waiting import until

ASKED = {"subtype": "can_use_tool", "tool_name": "Bash", "input": {}, "tool_use_id": "t"}
ASK = f"python emit(type='control_request', request_id='r', request={ASKED}); time.sleep(600)"


@pytest.fixture
def service():
    with PushService() as service:
        yield service


def subscribe(host, service, **headers):
    response = host.api.put("/push", json={**service.subscription, "labels": {"approval": "承認"}}, headers=headers)
    assert response.status_code == 200, response.text
    return response.json()["key"]


def test_each_new_entry_in_the_fleet_is_pushed_once_through_restarts(fleet, service):
    hub, far = fleet.hub, fleet.add("far")
    hub.wait(hub.run("claude", "hello", title="from before"))
    key = subscribe(hub, service)
    asking = fleet.run(far, ASK, title="🛠" * 200)
    [message] = service.received(1, key)
    assert (message["title"], message["body"], message["path"]) == ("🛠" * 200, "承認 · far", f"sessions/{asking}")

    hub.kill()
    far.wait(far.run("claude", "hello", title="while the hub was down"))
    hub.start()
    assert service.received(2, key)[1]["body"] == "finished · far"
    far.restart()
    until(lambda: hub.summary(asking)["state"] == "requires_action")
    hub.run("claude", "python os._exit(3)", title="last")
    messages = service.received(3, key)
    assert [message["title"] for message in messages[1:]] == ["while the hub was down", "last"]
    assert messages[2]["body"] == "failure · hub"


def test_a_slow_service_delays_no_other_and_a_subscription_ends_with_its_login(stand_in_host, service):
    host = stand_in_host
    with PushService() as slow:
        other = host.post("/logins", name="other")
        subscribe(host, slow, authorization=f"Bearer {other['secret']}")
        key = subscribe(host, service)
        slow.answering.clear()
        for title in "ab":
            host.wait(host.run("claude", "hello", title=title))
        assert [message["title"] for message in service.received(2, key)] == ["a", "b"]
        assert len(slow.received(1, key)) == 1

        host.api.delete(f"/logins/{other['login']['id']}")
        until(lambda: slow.origin + "/" not in (host.home / "push.json").read_text())
        slow.answering.set()
        host.post("/push/test")
        service.received(3, key)
        assert len(slow.requests) == 1


def test_a_busy_service_is_tried_again_and_a_gone_subscription_is_dropped(stand_in_host, service):
    host = stand_in_host
    key = subscribe(host, service)
    service.statuses = [503, 403]
    host.post("/push/test")
    first, again = service.received(2, key)
    assert first == again
    until(lambda: host.get("/push")["failure"] == "The push service 127.0.0.1 answered 403.")
    for gone in (404, 410):
        subscribe(host, service)
        service.statuses = [gone]
        host.post("/push/test")
        until(lambda: host.get("/push")["endpoint"] is None)
    assert host.api.post("/push/test").json()["code"] == "not_subscribed"

    for change, cause in [
        ({"endpoint": "http://push.invalid/x"}, "must be an https URL"),
        ({"endpoint": "file:///x"}, "must be an https URL"),
        ({"endpoint": "https:///x"}, "no usable server"),
        ({"keys": {"p256dh": "AAAA", "auth": "AAAA"}}, "its keys"),
    ]:
        refused = host.api.put("/push", json=service.subscription | change)
        assert (refused.status_code, cause in refused.json()["reason"]) == (400, True), refused.text
    with httpx.Client(transport=httpx.HTTPTransport(uds=str((host.home / "host.sock").resolve()))) as local:
        assert "belongs to a login" in local.get("http://local/api/v1/push").text
