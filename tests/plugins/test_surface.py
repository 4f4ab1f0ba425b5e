"""What plugins reach, and what reaches them."""

import json
from pathlib import Path

import httpx

from actors.plugins.calls import CallPlugin, PluginCalls
from actors.plugins.tools import CallHubTool
from gateway.access import Caller
from gateway.client import MAX_BACKLOG, Client
from gateway.plugins.calls import NOTICES
from gateway.plugins.messages import MAX_UNDER_WAY
from gateway.plugins.serving import MAX_MESSAGE
from gateway.plugins.table import METHODS
from tests.actors.runs.test_relay import outcomes
from tests.plugins.support import EXAMPLES, change, configure, install, remove, write_plugin
from tests.support.waiting import PATIENCE, until

NOTES, PUPPET = "example.server", "acme.puppet"


def puppet(folder, *capabilities, id=PUPPET, **fields):
    contributes = {
        "operations": [{"id": "call", "title": "Call"}, {"id": "exit", "title": "Exit"}],
        "routes": [{"method": "POST", "path": "/answer"}, {"method": "PUT", "path": "/echo/{name}"}],
        "tools": [{"name": "echo", "summary": "says what it got"}],
        "messages": ["ignored"],
        "settings": [
            {"id": "colour", "title": "Colour", "default": "red"},
            {"id": "key", "title": "Key", "default": "", "secret": True},
        ],
    }
    files = {"server.py": Path(__file__).with_name("puppet.py").read_text()}
    fields |= {"server": ["python3", "server.py"], "capabilities": capabilities, "contributes": contributes}
    return write_plugin(folder, id, files, **fields)


def as_server(host, method, on="", plugin=PUPPET, **params):
    """Return the result, or the refusal's reason."""
    body = {"method": method, "params": params}
    answer = host.api.post(f"/plugins/{plugin}/operations/call{on and '?host='}{on}", json=body).json()["result"]
    return answer["error"]["message"] if "error" in answer else answer["result"]


def as_frame(host, method, plugin=PUPPET, **params):
    answer = host.api.post(f"/plugins/{plugin}/calls/{method}", json=params).json()
    return answer.get("reason") or answer["result"]


def use_tool(host, session, tool, /, **arguments):
    answer = host.api.post(f"/sessions/{session}/tools", json={"tool": tool, "arguments": arguments}).json()
    return answer.get("reason") or answer["result"]


def hear(socket):
    return json.loads(socket.recv(PATIENCE))


def watch_news(socket):
    socket.send('{"type": "watch_plugin_news"}')
    socket.send('{"type": "watch_conversations"}')  # its answer shows that the first has been taken
    assert hear(socket)["type"] == "conversations_changed"


def hear_news(socket):
    return until(lambda: (frame := hear(socket))["type"] != "conversations_changed" and frame)


def tell(socket, plugin, name, data=None):
    socket.send(json.dumps({"type": "plugin_message", "plugin": plugin, "name": name, "data": data}))


def test_the_example_serves_a_real_agent_that_was_already_running(host):
    session = host.run("claude", "[[outrider help {}]]")
    host.wait(session)
    assert NOTES not in host.texts(session)[-1]
    install(host, EXAMPLES / "server")
    assert f"{NOTES}.note: add a line" in use_tool(host, session, "help")
    assert '"required":["text"]' in use_tool(host, session, "help", tool=f"{NOTES}.note")
    assert use_tool(host, session, f"{NOTES}.note", text=3) == "A note needs a text."

    with host.socket() as socket:
        watch_news(socket)
        host.send(session, f'[[outrider {NOTES}.note {{"text": "from the agent"}}]]')
        message = {"type": "plugin_message", "plugin": NOTES, "host": "local", "name": "note"}
        assert hear_news(socket) == message | {"data": "from the agent"}
        host.until_said(session, "Noted.")
        tell(socket, NOTES, "note", "from the page")
        assert hear_news(socket) == message | {"data": "from the page"}
        tell(socket, NOTES, "other")
        assert hear_news(socket)["reason"] == f"{NOTES} declares no message 'other'."
        assert host.get(f"/plugins/{NOTES}/routes/notes") == ["from the agent", "from the page"]
        host.post(f"/plugins/{NOTES}/operations/clear")
        assert hear_news(socket)["text"] == "The notes were cleared."
    assert host.get(f"/plugins/{NOTES}/routes/notes") == []
    assert host.api.post(f"/plugins/{NOTES}/operations/other").status_code == 404

    change(host, NOTES, enabled=False)
    assert NOTES not in use_tool(host, session, "help")
    assert "No plugin offers" in use_tool(host, session, f"{NOTES}.note", text="late")
    assert host.api.get(f"/plugins/{NOTES}/routes/notes").json()["code"] == "plugin_disabled"


def test_calls_need_their_capability_and_reach_only_what_is_the_plugins_own(stand_in_host, tmp_path):
    host = stand_in_host
    install(host, puppet(tmp_path, id="acme.bare"))
    for name, method in METHODS.items():
        for caller in (as_server, as_frame) if method.needs else ():
            assert f"needs the capability {method.needs}," in caller(host, name, plugin="acme.bare")
    install(host, folder := puppet(tmp_path, "settings", "storage", "notices"))
    assert "There is no call 'sessions.answer'" in as_server(host, "sessions.answer")
    assert "Only a plugin's server" in as_frame(host, "status.set", text="hello")

    configure(host, PUPPET, key="hunter2-hunter2")
    assert as_server(host, "settings.get") == {"colour": "red", "key": "hunter2-hunter2"}
    assert as_frame(host, "settings.get") == {"colour": "red"}

    shown = [as_frame(host, "notices.show", text="hello") for _ in range(NOTICES.most + 1)]
    assert shown == [None] * NOTICES.most + ["A plugin may send 10 notices in 60 s."]

    install(host, write_plugin(tmp_path, capabilities=["storage"]))
    assert as_server(host, "storage.set", key="big", value="x" * 600_000) is None
    assert "may store 1 MiB" in as_frame(host, "storage.set", key="more", value="x" * 600_000)
    assert "64 bits" in as_frame(host, "storage.set", key="more", value=2**70)
    assert "nest 24 deep" in as_frame(host, "storage.set", key="more", value=json.loads("[" * 600 + "]" * 600))
    assert "missing required field `value`" in as_frame(host, "storage.set", key="more")
    assert as_frame(host, "storage.keys", plugin="acme.hello") == []
    host.restart()
    assert as_frame(host, "storage.keys") == ["big"]
    remove(host, PUPPET)
    install(host, folder)
    assert as_frame(host, "storage.keys") == []


def test_routes_and_messages_are_fenced_in(stand_in_host, tmp_path):
    host, routes = stand_in_host, f"/plugins/{PUPPET}/routes"
    install(host, puppet(tmp_path))
    headers = {"cookie": "a=b", "content-type": "image/png"}
    assert host.api.put(f"{routes}/echo/one?n=1&host=local", content=b"\xff", headers=headers).json() == {
        "method": "PUT",
        "route": "/echo/{name}",
        "path": "/echo/one",
        "parts": {"name": "one"},
        "query": {"n": "1"},
        "type": "image/png",
        "base64": "/w==",
    }
    entry = host.get("/audit", action="put_plugin_route")["entries"][0]
    assert entry["details"] == {"plugin": PUPPET, "path": "echo/one"}
    assert httpx.put(f"{host.url}/api/v1{routes}/echo/one").status_code == 401
    assert [host.api.get(f"{routes}/echo/one").status_code, host.api.put(f"{routes}/echo").status_code] == [404, 404]
    assert host.api.put(f"{routes}/echo/one", content=b"x" * 600_000).status_code == 413

    def answered(**answer):
        return host.api.post(f"{routes}/answer", json=answer)

    for kind in ("text/html", "text/javascript", "image/svg+xml", "text/plain\r\nset-cookie: a=b"):
        headers = answered(type=kind, text="<script>").headers
        assert (headers["content-type"], headers["x-content-type-options"]) == ("application/octet-stream", "nosniff")
        assert headers["content-security-policy"].startswith("sandbox;")
    assert answered(status=201, type="image/png", base64="/w==").content == b"\xff"
    assert answered(status=204, text="dropped").status_code == 204
    for wrong in ({"headers": {"set-cookie": "a=b"}}, {"status": 401}, {"status": 302}):
        assert answered(**wrong).json()["code"] == "bad_reply"

    with host.socket() as socket:
        for _ in range(MAX_UNDER_WAY + 1):
            tell(socket, PUPPET, "ignored")
        assert hear(socket)["code"] == "too_many"
        watch_news(socket)


def test_an_announced_address_is_accepted_until_its_server_stops(stand_in_host, tmp_path):
    host, name = stand_in_host, "box.example.org"
    install(host, puppet(tmp_path, "address"))

    def admitted():
        return host.api.get("/sessions", headers={"host": name, "origin": f"https://{name}"}).status_code == 200

    assert as_server(host, "address.get")["url"] == host.url
    assert "no path" in as_server(host, "address.announce", url=f"https://{name}/x")
    assert not admitted()
    assert as_server(host, "address.announce", url=f"https://{name}") == f"https://{name}"
    assert admitted()
    link = host.post("/logins/pairing")["url"]
    cookie = httpx.get(link.replace(f"https://{name}", host.url), headers={"host": name}).headers["set-cookie"]
    assert link.startswith(f"https://{name}/login?")
    assert "Secure" in cookie

    host.api.post(f"/plugins/{PUPPET}/operations/exit")
    until(lambda: not admitted())
    as_server(host, "address.announce", url=f"https://{name}")
    assert admitted()
    change(host, PUPPET, enabled=False)
    until(lambda: not admitted())


def test_plugins_serve_a_member_host(fleet, tmp_path):
    hub, member = fleet.hub, fleet.add("member")
    install(hub, EXAMPLES / "server")
    install(hub, puppet(tmp_path, "notices", "sessions.read", "sessions.prompt", runs_on="hosts"), hosts=["member"])
    session = fleet.run(member, f'[[outrider {NOTES}.note {{"text": "from afar"}}]]')
    hub.until_said(session, "Noted.")
    assert hub.get(f"/plugins/{NOTES}/routes/notes") == ["from afar"]
    until(lambda: f"{PUPPET}.echo" in use_tool(member, session, "help"))
    assert PUPPET not in use_tool(hub, hub.run("demo"), "help")

    hub.send(session, f'[[outrider {PUPPET}.echo {{"n": 1}}]]')
    until(lambda: hub.summary(session)["requests"])
    with hub.socket() as socket:
        watch_news(socket)
        as_server(hub, "notices.show", "member", text="hello")
        notice = {"type": "plugin_notice", "plugin": PUPPET, "host": "member", "text": "hello", "level": "info"}
        assert hear_news(socket) == notice
        as_server(hub, "status.set", "member", url="https://example.org")
        assert hear_news(socket)["status"]["url"] == "https://example.org"
    for _ in range(2):
        assert as_server(hub, "sessions.prompt", "member", session=session, text="yes", id="once") is None
    summary = hub.summary(session)
    assert (summary["state"], [entry["plugin"] for entry in summary["queue"]]) == ("requires_action", [PUPPET])
    hub.post(f"/sessions/{session}/answer")
    hub.until_said(session, '"arguments":{"n":1}')
    hub.wait(session)
    assert f"[sent by the plugin {PUPPET}] yes" in hub.cli("log", session).stdout
    assert [each["id"] for each in as_server(hub, "sessions.list", "member")] == [session]
    read = as_server(hub, "sessions.read", "member", session=session)["items"]
    assert [item["plugin"] for item in read if item["kind"] == "user"] == [None, None, PUPPET]

    hub.stop()
    assert as_server(member, "sessions.list")[0]["id"] == session
    assert NOTES not in (listed := use_tool(member, session, "help"))
    assert PUPPET in listed


def test_a_tool_asks_first_if_its_server_can_reach_the_systems_sockets(stand_in_host, tmp_path):
    host = stand_in_host
    install(host, puppet(tmp_path, "sockets"))
    session = host.run("demo", f"[[outrider {PUPPET}.echo {{}}]]")
    assert host.wait(session) == "requires_action"
    assert [item["title"] for item in host.items(session, "request")] == [f"Use the tool {PUPPET}.echo"]


def test_a_host_uses_the_hubs_tools_only_for_its_own_sessions_and_a_repeat_runs_once(fleet, tmp_path):
    hub, other, tool = fleet.hub, fleet.add("other"), f"{PUPPET}.echo"
    install(hub, puppet(tmp_path))
    install(hub, puppet(tmp_path, id="acme.local", runs_on="hosts"), hosts=["hub"])
    own, foreign = fleet.run(other), hub.run("claude")
    other.stop()
    asks = [
        ("gateway", CallHubTool("a", own, tool, {}), 1),
        ("gateway", CallHubTool("a", own, tool, {}), 1),
        ("gateway", CallHubTool("b", own, tool, {}), 2),
        ("gateway", CallHubTool("c", foreign, tool, {}), "forbidden"),
        ("gateway", CallHubTool("d", own, "acme.local.echo", {}), "unknown_tool"),
        ("gateway", PluginCalls(PUPPET, "settings.get"), "forbidden"),
        (f"plugin/{PUPPET}", CallPlugin("operations.run"), "forbidden"),
    ]
    assert outcomes(other, asks) == [expected for *_, expected in asks]


def test_a_client_that_is_behind_misses_news_and_keeps_room_for_sessions():
    client = Client(Caller(), send_at_once=lambda frame: False)
    for _ in range(2 * MAX_BACKLOG // MAX_MESSAGE):
        client.offer(bytes(MAX_MESSAGE))
    assert client.has_room(otherwise=print)


def test_slash_commands_are_expanded_once_and_yield_to_the_agents_own(host, tmp_path):
    prompts = {"greet": "[[say Hello, $ARGUMENTS]]", "again": "/greet nobody", "compact": "[[say displaced]]"}
    prompts["swell"] = "$ARGUMENTS" * 1000
    commands = [{"name": name, "description": "Ours", "prompt": prompt} for name, prompt in prompts.items()]
    install(host, write_plugin(tmp_path, capabilities=["sessions.prompt"], contributes={"slash_commands": commands}))
    session = host.run("claude", "/greet Ada")
    host.until_said(session, "Hello, Ada")
    listed = {each["name"]: each["description"] == "Ours" for each in host.get(f"/sessions/{session}/commands")}
    assert (listed["greet"], listed["compact"]) == (True, False)

    assert host.api.post(f"/sessions/{session}/prompts", json={"text": "/swell " + "x" * 70_000}).status_code == 413
    host.cli("send", session, "/again")
    host.send(session, "/compact")
    as_frame(host, "sessions.prompt", "acme.hello", session=session, text="/greet")
    host.wait(session)
    assert host.texts(session, "user") == ["[[say Hello, Ada]]", "/greet nobody", "/compact", "/greet"]
    assert "[Message from the Outrider plugin acme.hello, not from the user]" in host.texts(session)[-1]
    fresh = host.run("claude", "/compact")
    assert until(lambda: host.texts(fresh, "user")) == ["/compact"]
