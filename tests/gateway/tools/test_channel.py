import asyncio
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client
from mcp_types import JSONRPCError, JSONRPCResponse
from mcp_types.methods import SERVER_RESULTS

from bus.messages import Refusal
from gateway.tools.channel import MAX_CALLS_A_MINUTE, Traffic
from gateway.tools.mcp import VERSIONS, definition
from tests.gateway.tools.tool_host import with_probes
from tests.support.host import Host
from tests.support.schemas.strict import Mismatch, check_model
from tests.support.waiting import until


@pytest.fixture
def host(tmp_path, environment):
    with with_probes(Host(tmp_path, environment)) as host:
        yield host


class Holder:
    """Has the token of a new demo session."""

    def __init__(self, host):
        self.session = host.run("demo")
        host.wait(self.session)
        channel = json.loads((host.home / f"runs/{self.session}.1/launch.json").read_text())["channel"]
        self.port, self.token = channel["port"], channel["token"]
        self.url, self.headers = f"http://127.0.0.1:{self.port}/mcp", {"authorization": f"Bearer {self.token}"}

    def post(self, tool, query="", call_id=None, **arguments):
        meta = {"callId": call_id} if call_id else {}
        params = {"name": "call", "arguments": {"tool": tool, "arguments": arguments}, "_meta": meta}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return httpx.post(self.url + query, json=body, headers=self.headers, timeout=30)

    def call(self, tool, query="", **arguments):
        return self.post(tool, query, **arguments).json()["result"]["content"][0]["text"]


def until_file(host, name, text):
    file = host.project / name
    until(lambda: file.exists() and file.read_text() == text, lambda: (file.exists() and file.read_text(), text))


def test_the_catalogue_is_under_300_tokens():
    # No vendor's tokenizer works offline. Each takes a common word, or a run of punctuation, as one or two tokens.
    pieces = re.findall(r"[A-Za-z]{1,8}|\d|[^\w\s]{1,2}|\n", "\n".join(map(str, definition().values())))
    assert len(pieces) < 300


def test_the_official_client_accepts_the_endpoint_and_a_token_reaches_nothing_else(host):
    one, other = Holder(host), Holder(host)

    async def use():
        transport = streamable_http_client(one.url, http_client=create_mcp_http_client(one.headers))
        async with Client(transport) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["call"]
            assert (await client.call_tool("call", {"tool": "nothing"})).is_error
            return (await client.call_tool("call", {"tool": "status"})).content[0].text

    status = asyncio.run(use())
    assert one.session in status and other.session not in status
    assert one.call("status", session=other.session) == one.call("status", session="no-such-session")

    host.send(one.session, "[[run make]]")
    assert host.wait(one.session) == "requires_action"
    [request] = host.summary(one.session)["requests"]
    for path in ("/sessions", f"/sessions/{one.session}", f"/sessions/{one.session}/answer"):
        for method in ("GET", "POST"):
            assert host.api.request(method, path, headers=one.headers).status_code == 401
            on_channel = httpx.request(method, f"http://127.0.0.1:{one.port}/api/v1{path}", headers=one.headers)
            assert on_channel.status_code == 404
    assert host.summary(one.session)["requests"] == [request]

    relabelled = one.token.replace(one.session, other.session)
    for token in (relabelled, host.token, "../x.1." + "0" * 32 + "~", "x"):
        assert httpx.post(one.url, json={}, headers={"authorization": f"Bearer {token}"}).status_code == 401
    assert httpx.post(one.url, json={}, headers={**one.headers, "origin": host.url}).status_code == 403
    assert one.post("help", tool_="x" * (1 << 20)).status_code == 413

    host.restart()
    assert one.session in one.call("status")
    host.post(f"/sessions/{one.session}/close")
    assert one.post("status").status_code == 401

    host.kill()
    with socket.create_server(("127.0.0.1", other.port)):
        host.start()
    other.url = f"http://127.0.0.1:{(host.home / 'tools.port').read_text()}/mcp"
    assert other.post("status").status_code == 401
    assert f"port {other.port} is taken" in host.log.read_text()


def test_every_answer_fits_each_version_of_mcp_that_is_offered(host):
    holder = Holder(host)
    calls = [{"name": "call", "arguments": {"tool": tool}} for tool in ("status", "nothing")]

    with httpx.Client(headers=holder.headers, timeout=30) as client:

        def ask(method, params, version=VERSIONS[0]):
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return client.post(f"{holder.url}?read_only=true", json=body, headers={"mcp-protocol-version": version})

        for version in VERSIONS:
            asked = [("initialize", {"protocolVersion": version}), ("ping", {}), ("tools/list", {})]
            for method, params in [*asked, *(("tools/call", call) for call in calls)]:
                answer = ask(method, params, version).json()
                check_model(JSONRPCResponse, answer)
                check_model(SERVER_RESULTS[method, version], answer["result"])
        with pytest.raises(Mismatch):
            check_model(SERVER_RESULTS["tools/call", version], answer["result"] | {"is_error": True})
        assert ask("initialize", {"protocolVersion": "1999"}, "1999").json()["result"]["protocolVersion"] == VERSIONS[0]

        for response, status, code in [
            (ask("resources/list", {}), 200, -32601),
            (ask("tools/call", {}), 200, -32602),
            (ask("ping", {}, "1999"), 400, -32600),
            (client.post(holder.url, json=[]), 400, -32600),
            (client.post(holder.url, content=b"{"), 400, -32700),
        ]:
            check_model(JSONRPCError, response.json())
            assert (response.status_code, response.json()["error"]["code"]) == (status, code)


def test_a_tool_that_starts_work_asks_the_person(host):
    session = host.run("demo")

    def touch(name, **answer):
        host.send(session, f'[[outrider touch {{"file": "{name}"}}]]')
        if answer:
            assert host.wait(session) == "requires_action"
            request = host.items(session, "request")[-1]
            assert request["text"] == name and not (host.project / name).exists()
            host.post(f"/sessions/{session}/answer", **answer)
        return host.wait(session)

    touch("a", decision="deny", reason="Not now.")
    assert host.texts(session)[-1].endswith("nothing was started. Not now.")
    assert touch("b") == "requires_action"
    host.restart()
    until(lambda: host.summary(session)["state"] == "idle")
    assert host.items(session, "request")[-1]["status"] == "withdrawn"
    touch("c", decision="once")
    touch("d", decision="always")
    assert touch("e") == "idle"
    assert sorted(file.name for file in host.project.iterdir()) == ["c", "d", "e"]


def test_a_repeated_call_starts_its_job_once(host):
    holder = Holder(host)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(holder.call, "job", call_id="1", command="echo one")
        until(lambda: host.summary(holder.session)["requests"])
        host.post(f"/sessions/{holder.session}/answer", decision="always")
    job = json.loads(first.result())["id"]
    again, other = (json.loads(holder.call("job", call_id="1", command=each))["id"] for each in ("echo one", "true"))
    assert again == job != other
    until(lambda: json.loads(holder.call("job", action="read", id=job))["output"] == "one\n")
    assert len(host.get("/jobs")["jobs"]) == 2


def test_an_impatient_client_comes_back_for_the_result(host):
    holder, other = Holder(host), Holder(host)
    ticket = re.search(r'"ticket": "(\w+)"', holder.call("linger", "?patience=0", file="a", seconds=0.2))[1]
    assert other.call("wait", ticket=ticket).startswith("No call waits")
    assert holder.call("wait", ticket=ticket) == "lingered as None"
    assert holder.call("wait", ticket=ticket).startswith("No call waits")


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode", "gemini"])
def test_a_real_agents_call_is_cancelled_by_stop_and_cut_by_a_restart(tmp_path, environment, harness):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        proxy = f"http://127.0.0.1:{unused.getsockname()[1]}"
    environment |= {"HTTP_PROXY": proxy, "http_proxy": proxy}
    with with_probes(Host(tmp_path, environment)) as host:
        settings = {"mode": "plan"} if harness in ("claude", "gemini") else {}  # in which they would hold the call back
        session = host.run(harness, '[[outrider linger {"file": "a"}]]', settings=settings)
        until_file(host, "a", "waiting")
        host.post(f"/sessions/{session}/stop")
        until_file(host, "a", "cancelled")
        host.wait(session)
        assert host.items(session, "turn")[-1]["outcome"] == "interrupted"

        host.send(session, '[[outrider linger {"file": "b"}]]')
        until_file(host, "b", "waiting")
        host.restart()
        assert host.wait(session) == "idle"
        assert host.items(session, "tool")[-1]["status"] == "failed"

        host.send(session, '[[outrider linger {"file": "c", "seconds": 0}]]')
        host.wait(session)
        assert ("lingered as None" in host.texts(session)[-1]) == (harness in ("opencode", "gemini"))
        assert host.items(session, "tool")[-1]["status"] == "done" and not host.summary(session)["agent"]["faults"]

        token = json.loads((host.home / f"runs/{session}.1/launch.json").read_text())["channel"]["token"]
        tree = psutil.Process(host.summary(session)["pid"])
        assert token not in str([process.cmdline() for process in (tree, *tree.children())])
        kept = [host.log, *host.home.glob("journal.db*"), *host.home.glob("logs/*")]
        assert not [file for file in kept if token.encode() in file.read_bytes()]


def test_a_codex_thread_that_began_without_our_tool_gets_it_over_mcp(tmp_path, environment, model):
    host = Host(tmp_path, environment)
    (host.home / "config.toml").write_text("tools = false")
    with host:
        session = host.run("codex", "[[say one]]")
        host.wait(session)
        assert not host.summary(session)["agent"]["capabilities"]["tools"] and not (host.home / "tools.port").exists()
        assert "is off" in host.cli("tool", "--session", session, status=1).stderr
        host.post(f"/sessions/{session}/close")
        (host.home / "config.toml").unlink()
        host.restart().send(session, '[[tool mcp__outrider.call {"tool": "status"}]]')
        assert host.wait(session) == "idle"
        assert [(call["name"], call["status"]) for call in host.items(session, "tool")] == [("outrider", "done")]

        taught = host.run("codex", "[[say two]]")
        host.wait(taught)
        fork = host.post(f"/sessions/{taught}/fork")["session"]["id"]
        host.post(f"/sessions/{taught}/close")
        for each in (taught, fork):
            host.send(each, "[[outrider status]]")
            host.wait(each)
            assert each in host.texts(each)[-1]
            assert "mcp_servers" not in (next(host.home.glob(f"runs/{each}.*")) / "launch.json").read_text()


def test_calls_are_limited_in_rate():
    traffic = Traffic()
    for _ in range(MAX_CALLS_A_MINUTE):
        traffic.admit()
    with pytest.raises(Refusal, match="within a minute"):
        traffic.admit()
