"""Harnesses that only a plugin adds."""

import json
import shutil
from contextlib import suppress

import psutil
import pytest

from tests.plugins.support import EXAMPLES, change, install, remove, write_plugin
from tests.support.host import Host
from tests.support.waiting import until
from wrappers.plugin.manifest import MANIFEST

PARROT = "example.harness"


def offered(hub, host):
    return {harness["id"] for harness in hub.get("/harnesses", host=host.name)}


def refusal(response):
    assert response.is_client_error, response.text
    return response.json()["reason"]


def notices(host, session):
    return {notice["code"]: notice["text"] for notice in host.items(session, "notice")}


def server_of(host):
    for process in psutil.Process(host.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if process.cmdline()[1:] == ["wrapper.py"]:
                return process
    raise AssertionError("The plugin's server does not run.")


def copy_of_parrot(tmp_path, **edits):
    """``edits`` has a pair of old and new text for each module to change."""
    folder = shutil.copytree(EXAMPLES / "harness", tmp_path / "parrot", dirs_exist_ok=True)
    for name, (old, new) in edits.items():
        path = folder / f"{name}.py"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    return folder


def gated(gate):
    """An edit that makes Parrot's sleep last until the file ``gate`` exists."""
    return "wait(float(argument))", f"while not __import__('os').path.exists({str(gate)!r}): wait(0.01)"


def test_a_protocol_of_its_own_on_a_remote_host_outlives_host_and_plugin(fleet, tmp_path):
    hub, far, gate = fleet.hub, fleet.add("far"), tmp_path / "gate"
    assert "parrot" not in offered(hub, far)
    install(hub, copy_of_parrot(tmp_path, agent=gated(gate)), hosts=["far"])
    assert "parrot" in offered(hub, far) - offered(hub, hub)

    script = "[[think hm]][[say one ]][[run ls]][[say two ]][[sleep 0]][[say three]]"
    session = hub.run("parrot", script, host="auto", cwd=str(far.project))
    assert hub.wait(session) == "requires_action"
    before = hub.summary(session)
    assert before["host"] == "far"
    server_of(far).kill()
    until(lambda: hub.api.post(f"/sessions/{session}/answer", json={}).is_success)
    hub.until_said(session, "two")

    server = server_of(far)
    server.suspend()
    far.kill()
    with suppress(psutil.NoSuchProcess):
        server.kill()
    gate.touch()
    far.start()
    until(lambda: hub.api.get(f"/sessions/{session}").json().get("state") == "idle")
    assert hub.texts(session) == ["one ", "I would run ls.two three"]
    kinds = [item["kind"] for item in hub.items(session) if item["kind"] != "notice"]
    assert kinds == ["user", "reasoning", "assistant", "tool", "request", "assistant", "turn"]
    assert hub.summary(session)["pid"] == before["pid"]
    assert hub.items(session, "turn")[0]["usage"]["input"] == len(script.split())

    delegation = ("runs", "delegate", "parrot", "Delegated.", "--host", "far", "--permission", "full")
    result = hub.cli(*delegation, "--cwd", far.project, status=1).stdout
    assert "partial: The child reported no outcome.\nDelegated." in result  # a parrot calls no tool


def test_sessions_weather_a_plugin_that_is_broken_updated_disabled_and_removed(stand_in_host, tmp_path):
    host, gate = stand_in_host, tmp_path / "gate"
    rubbish = ('{"op": "unknown", "name": word}', '{"op": "text", "text": 7}')
    agent = ('send("DONE"', 'send("PUZZLE")\n            send("DONE"')
    install(host, copy_of_parrot(tmp_path, agent=agent, wrapper=rubbish))
    kept, ended, closed = (host.run("parrot", f"marmalade {number}") for number in range(3))
    for session in kept, ended, closed:
        until(lambda session=session: "plugin_silent" in notices(host, session))
    assert "Expected `str`, got `int` - at `$.ops[" in notices(host, kept)["plugin_silent"]
    host.send(kept, "queued")
    host.kill_agent(ended)
    host.post(f"/sessions/{closed}/stop")
    assert host.post(f"/sessions/{closed}/close")["state"] == "stopped"
    assert "output_unread" in notices(host, closed)

    pid, [old_files] = host.summary(kept)["pid"], host.home.glob("plugins/packages/*")
    install(host, copy_of_parrot(tmp_path, agent=gated(gate)))
    assert (host.wait(kept), host.wait(ended)) == ("idle", "stopped")
    assert (host.texts(kept), host.texts(ended)) == (["marmalade 0", "queued"], ["marmalade 1"])
    assert host.summary(kept)["pid"] == pid
    assert (old_files / "agent.py").exists()

    host.send(ended, "[[say before ]][[sleep 0]][[say after]]")
    host.until_said(ended, "before")
    change(host, PARROT, enabled=False)
    gate.touch()
    assert "parrot" not in offered(host, host)
    assert "which is disabled" in refusal(host.api.post(f"/sessions/{closed}/prompts", json={"text": "hello"}))
    host.restart()
    change(host, PARROT, enabled=True)
    assert host.wait(ended) == "idle"
    assert host.texts(ended)[-1] == "before after"

    remove(host, PARROT)
    assert host.post(f"/sessions/{kept}/close")["state"] == "stopped"
    host.restart()
    until(lambda: host.summary(ended)["state"] == "stopped")
    reason = refusal(host.api.post(f"/sessions/{ended}/prompts", json={"text": "hello"}))
    assert f"{PARROT}, which was removed" in reason
    assert host.texts(kept) == ["marmalade 0", "queued"]
    assert "crashed" not in host.log.read_text()


def test_a_prompt_that_the_plugin_cannot_take_is_sent_once_it_can_or_else_handed_back(stand_in_host, tmp_path):
    host = stand_in_host
    install(host, copy_of_parrot(tmp_path, wrapper=('"harness.prompt"', '"harness.mistyped"')))
    kept, closed = host.run("parrot", "hello"), host.run("parrot", "hello")
    until(lambda: host.items(kept, "user") and host.items(closed, "user"))
    host.restart()
    host.post(f"/sessions/{closed}/close")
    assert [item["delivery"] for item in host.items(closed, "user")] == ["not_sent"]
    install(host, EXAMPLES / "harness")
    assert (host.wait(kept), host.texts(kept)) == ("idle", ["hello"])


def test_a_real_acp_agent_from_data_alone_on_a_remote_host(fleet, tmp_path, environment):
    hub = fleet.hub
    with hub.enrol(Host(tmp_path / "far", environment, "far")) as far:
        hub.until_host("far")
        assert install(hub, EXAMPLES / "declarative", hosts=["far"])["trust"] == ["declarative"]
        session = fleet.run(far, "/explain [[say From data alone.]]", "opencode-acp")
        assert hub.wait(session) == "idle"
        assert hub.texts(session, "user") == ["Explain this briefly: [[say From data alone.]]"]
        assert hub.texts(session) == ["From data alone."]


def test_check_passes_the_example_and_names_what_a_broken_harness_fails(tmp_path):
    garbled = 'read(line.replace("end", "END") if given["harness"] == "loud" else line,'
    folder = copy_of_parrot(tmp_path, wrapper=("in read(line,", f"in {garbled}"))
    manifest = json.loads((folder / MANIFEST).read_text())
    harnesses = manifest["contributes"]["harnesses"]
    harnesses.append({**harnesses[0], "id": "loud"})
    (folder / MANIFEST).write_text(json.dumps(manifest))

    author = Host(tmp_path, {"PATH": "/usr/bin:/bin"})
    verdicts = json.loads(author.cli("plugin", "check", folder, "--json", status=1).stdout)["conformance"]
    outcomes = {(each["harness"], each["check"]): each["outcome"] for each in verdicts}
    assert outcomes["parrot", "outlives_the_host_and_the_plugin_mid_answer"] == "passed"
    assert {check: outcome for check, outcome in outcomes.items() if outcome != "passed"} == {
        ("parrot", "usage"): "not run",
        ("loud", "answers_with_any_text"): "failed",
        ("loud", "all others"): "not run",
    }
    assert verdicts[-2]["reason"].startswith("Expected the answer, whole and closed.")
    assert not list(author.home.iterdir())


def test_ids_are_not_shared_and_a_command_runs_only_the_files_consented_to(stand_in_host, tmp_path):
    host = stand_in_host

    def plugin(id, harness, **fields):
        declared = {"id": harness, "name": "Mine", "command": ["./agent"], **fields}
        files = {"agent": f"#!/bin/sh\nexec {json.dumps(host.command[0])} -I -m wrappers.demo.agent\n"}
        return write_plugin(tmp_path, id, files, contributes={"harnesses": [declared]})

    install(host, plugin("acme.first", "mine"))
    for source, reason in (
        (plugin("acme.second", "mine"), "harnesses[0].id: the harness mine belongs to the plugin acme.first"),
        (plugin("acme.third", "claude"), "the harness claude is built in"),
        (plugin("acme.fourth", "other", capabilities=["steer"]), "cannot have steer with the protocol acp"),
    ):
        with pytest.raises(AssertionError) as refused:
            install(host, source)
        assert reason in str(refused.value)

    session = host.run("mine", "[[say hello]]")
    assert (host.wait(session), host.texts(session)) == ("idle", ["hello"])
    [agent] = host.home.glob("plugins/packages/*/agent")
    agent.write_text("#!/bin/sh\n")
    assert "files have changed" in refusal(host.api.post("/sessions", json={"harness": "mine", "cwd": "/"}))
