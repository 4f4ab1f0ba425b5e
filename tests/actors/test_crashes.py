"""An actor crashes between saving a change and telling of it, and clients still learn of the change."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.fleet import faulty_host
from tests.support.timeline_copy import TimelineCopy
from tests.support.waiting import until


@pytest.fixture
def host(tmp_path):
    host = faulty_host(tmp_path)
    host.command[3] = "tests.chaos.host_program"
    with host:
        yield host


def test_watchers_and_the_list_get_a_change_that_was_saved(host):
    host.run("claude", "hello", id="s")
    host.wait("s")
    with host.socket() as socket:
        copy = TimelineCopy("s").watch(socket).follow_turns(socket, 1)
        host.get("/folders", prefix="crash journal 3")  # as it has saved the second checkpoint of the close
        until(lambda: host.api.post("/sessions/s/close").is_success)
        copy.follow(socket, lambda: copy.summary["state"] == "stopped")
    until(lambda: host.get("/sessions")[0]["state"] == "stopped")


def test_a_request_that_a_shutdown_cuts_short_is_refused_in_json(host):
    session = host.run("claude", "python time.sleep(100)")
    with closing(HTTPConnection(host.url.removeprefix("http://"))) as waiting:
        waiting.request("GET", f"/api/v1/sessions/{session}/wait", headers=host.headers)
        host.items(session)  # by which time it has that request too
        host.stop()
        assert json.load(waiting.getresponse())["code"] == "outcome_unknown"


def test_a_host_that_returns_while_the_gateway_is_parked_is_not_stale_for_ever(fleet):
    hub, host = fleet.hub, fleet.add("far")
    hub.command[3] = "tests.chaos.host_program"
    hub.restart().until_host("far")
    hub.wait(fleet.run(host, "hello"))
    host.kill()
    until(lambda: hub.get("/sessions")[0]["state"] == "stale")
    until(lambda: "parked" in hub.api.get("/folders", params={"prefix": "crash gateway 0"}).text)
    host.start()
    hub.until_host("far")
    hub.post("/actors/restart", address="hub/gateway")
    until(lambda: hub.get("/sessions")[0]["state"] == "idle")
