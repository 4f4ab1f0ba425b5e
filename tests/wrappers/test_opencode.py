"""What is particular to the real OpenCode: its HTTP side, and its permissions."""

import json
import os
import socket
import subprocess
from pathlib import Path
from subprocess import PIPE

import httpx
import psutil
import pytest

from tests.support.waiting import until
from wrappers.opencode.launch import guarded_environment


def delegate(script, agent="general"):
    prompt = json.dumps(script).replace("[", r"\u005b").replace("]", r"\u005d")
    return f'[[tool task {{"description": "help", "subagent_type": "{agent}", "prompt": {prompt}}}]]'


def configure(path, **settings):
    path.write_text(json.dumps({**(json.loads(path.read_text()) if path.exists() else {}), **settings}))


def open_request(host, session):
    assert host.wait(session) == "requires_action", host.items(session)[-5:]
    (request,) = (item for item in host.items(session, "request") if item["status"] == "open")
    return request


def answer(host, session, **answer):
    host.post(f"/sessions/{session}/answer", **answer)


def process_of(host, session):
    started = psutil.Process(host.summary(session)["pid"])
    return next(process for process in (started, *started.children(recursive=True)) if listeners(process))


def listeners(process):
    return [connection.laddr for connection in process.net_connections() if connection.status == "LISTEN"]


def client_for(process):
    password = process.environ()["OPENCODE_SERVER_PASSWORD"]
    return httpx.Client(base_url=f"http://127.0.0.1:{listeners(process)[0].port}", auth=("opencode", password))


@pytest.fixture
def global_config(environment):
    return Path(environment["HOME"], ".config/opencode/opencode.json")


def test_requests_over_http_survive_the_host(host, model):
    session = host.run("opencode", f"[[ask Which?]] [[gate later]] {delegate('[[run touch by-sub-agent]]')}")
    question = open_request(host, session)
    host.restart()
    assert open_request(host, session) == question
    answer(host, session, answers={question["questions"][0]["id"]: ["Blue"]})
    until(lambda: "Blue" in host.texts(session, "tool")[0])

    with client_for(process_of(host, session)) as opencode:
        host.kill()
        model.open("later")
        until(lambda: opencode.get("/permission").json())  # asked while nobody listens
        host.start()
        until(lambda: host.summary(session)["requests"])
        approval = open_request(host, session)
        assert (approval["text"], approval["title"]) == ("touch by-sub-agent", "Run a command")
        assert not (host.project / "by-sub-agent").exists()
        answer(host, session, decision="once")
        assert host.wait(session) == "idle"
        assert (host.project / "by-sub-agent").exists()
        usage = host.items(session, "turn")[0]["usage"]
        assert usage["input"] + usage["cache_read"] == 5 * 100  # three calls of its own, and the sub-agent's two

        host.send(session, "[[run touch elsewhere]] [[gate end]]")
        open_request(host, session)
        host.kill()
        (pending,) = opencode.get("/permission").json()
        opencode.post(f"/permission/{pending['id']}/reply", json={"reply": "once"}).raise_for_status()
    host.start()
    until(lambda: not host.summary(session)["requests"])
    assert [item["status"] for item in host.items(session, "request")] == ["answered", "allowed", "withdrawn"]


def test_the_http_side_is_private(host, global_config):
    for path in (global_config, host.project / "opencode.json"):
        configure(path, server={"hostname": "0.0.0.0", "mdns": True}, permission={"bash": "allow"})
    session = host.run("opencode", "[[run echo password:$OPENCODE_SERVER_PASSWORD:]]")
    assert host.wait(session) == "idle"
    assert host.texts(session, "tool") == ["password::\n"]

    process = process_of(host, session)
    assert [address.ip for address in listeners(process)] == ["127.0.0.1"]
    with client_for(process) as opencode:
        statuses = [opencode.get("/permission", auth=auth).status_code for auth in (None, ("opencode", ""))]
        assert (statuses, opencode.get("/permission").status_code) == ([401, 401], 200)

    (host.project / "leak").write_text(password := process.environ()["OPENCODE_SERVER_PASSWORD"])
    host.send(session, "[[run cat leak]]")
    assert host.wait(session) == "idle"
    assert host.texts(session, "tool")[-1] == "[redacted]"
    assert password not in json.dumps(host.items(session)) + host.log.read_text() + " ".join(process.cmdline())


def test_it_asks_only_where_no_layer_of_configuration_chose(host, global_config):
    configure(global_config, permission={"bash": {"echo global*": "allow", "rm *": "deny"}})
    configure(host.project / "opencode.json", permission={"bash": {"echo project*": "allow"}})
    (host.project / ".opencode/agent").mkdir(parents=True)
    (host.project / ".opencode/agent/free.md").write_text("---\nmode: subagent\npermission:\n  '*': allow\n---\nHelp.")
    host.environment["OPENCODE_CONFIG_CONTENT"] = '{"permission": {"bash": {"echo inline*": "allow"}}} // mine'
    host.restart()

    chosen = "[[run echo global]] [[run echo project]] [[run echo inline]] [[run rm opencode.json]]"
    session = host.run("opencode", f"{chosen} {delegate('[[run touch free]]', 'free')} [[run echo other]]")
    assert open_request(host, session)["text"] == "echo other"
    assert [tool["status"] for tool in host.items(session, "tool")] == ["done"] * 3 + ["failed", "done", "done", "open"]
    assert (host.project / "free").exists()


@pytest.mark.parametrize(
    "settings", [{"default_agent": "plan"}, {"permission": {"*": "deny", "read": "allow"}}, {"tools": {"write": False}}]
)
def test_what_was_forbidden_is_not_asked_for(host, global_config, settings):
    configure(global_config, **settings)
    session = host.run("opencode", "[[write made text]]")
    host.wait(session)
    asked = [request["title"] for request in host.items(session, "request")]
    assert asked == (["Carry out this plan?"] if "default_agent" in settings else [])
    assert len(host.items(session, "tool")) == 1
    assert not (host.project / "made").exists()


def test_it_does_not_run_without_the_plugin_that_makes_it_ask(host):
    host.environment["OPENCODE_PURE"] = "1"
    session = host.restart().run("opencode", "[[run touch made]]")
    assert host.wait(session) == "failed"
    assert "OPENCODE_PURE" in host.summary(session)["failure"]["text"]
    assert not (host.project / "made").exists()


def test_what_acp_hides_of_a_turn_is_shown(host):
    session = host.run("opencode", "[[flaky 1 429]] [[run echo partly; exit 3]]")
    open_request(host, session)
    answer(host, session, decision="once")
    assert host.wait(session) == "idle"
    assert [(tool["status"], tool["exit_code"]) for tool in host.items(session, "tool")] == [("failed", 3)]

    host.send(session, "[[ask Which?]]")
    open_request(host, session)
    answer(host, session, decision="deny", reason="ask me tomorrow")
    assert host.wait(session) == "idle"
    assert "ask me tomorrow" in host.texts(session)[-1]

    host.send(session, "/nothing")
    assert host.wait(session) == "idle"
    assert [notice["code"] for notice in host.items(session, "notice")] == ["retrying", "slash_command"]


def test_a_lock_of_a_dead_opencode_does_not_hold_up_the_next(tmp_path):
    dead = subprocess.Popen(["true"])
    os.waitid(os.P_PID, dead.pid, os.WEXITED | os.WNOWAIT)  # a zombie
    here = socket.gethostname()
    holders = {"dead": (here, dead.pid), "alive": (here, os.getpid()), "elsewhere": (f"not-{here}", dead.pid)}
    locks = tmp_path / ".local/state/opencode/locks"
    (locks / "half-made.lock").mkdir(parents=True)
    for name, (hostname, pid) in holders.items():
        (lock := locks / f"{name}.lock").mkdir()
        (lock / "heartbeat").touch()
        (lock / "meta.json").write_text(json.dumps({"pid": pid, "hostname": hostname}))
    guarded_environment({"HOME": str(tmp_path)})
    dead.wait()
    assert [beat.parent.stem for beat in locks.glob("*/heartbeat") if not beat.stat().st_mtime] == ["dead"]
    assert not (locks / "half-made.lock").stat().st_mtime

    (locks / "half-made.lock").touch()
    (tmp_path / "opencode").symlink_to("/bin/cat")
    with subprocess.Popen([tmp_path / "opencode"], env={"HOME": str(tmp_path)}, stdin=PIPE, stdout=PIPE) as maker:
        os.write(maker.stdin.fileno(), b"up\n")
        maker.stdout.readline()
        guarded_environment({"HOME": str(tmp_path)})
    assert (locks / "half-made.lock").stat().st_mtime
