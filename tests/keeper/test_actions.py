"""What is done through the real OpenCode's server, on a remote host."""

import json

from tests.keeper.rig import code_of, recorded, server_process, service, with_snapshots
from tests.support.host import Host
from tests.support.schemas.tap import check_sent, tapped
from tests.support.screens import Command, Viewer
from tests.support.waiting import until


def test_a_conversation_and_a_terminal_through_the_keeper_of_another_host(fleet, tmp_path, environment, model):
    hub, far = fleet.hub, fleet.push(tapped(Host(tmp_path / "far", environment, "far")))
    with_snapshots(far)
    hub.enrol(far).start()
    hub.until_host("far")
    delegate = json.dumps({"description": "Look round", "prompt": "look", "subagent_type": "general"})
    session = fleet.run(far, f"first [[todo Tidy up]] [[tool task {delegate}]]", "opencode")
    path, file = f"/sessions/{session}/keeper", far.project / "a.txt"
    assert hub.wait(session) == "idle", hub.items(session)
    hub.send(session, f"second [[write {file} one]]")
    assert hub.wait(session) == "idle", hub.items(session)
    hub.send(session, "third [[ask Which colour?]]")
    assert hub.wait(session) == "requires_action"

    assert "outrider keeper on --host far" in hub.cli("keeper", "show", session, status=1).stderr
    with Command(hub, "keeper", "show", session) as asking:
        asking.until_shown("Allow it?")
        asking.type("y\r")
        assert asking.finish() == 0
        assert "Which colour?  (Red, Blue)" in asking.text()
    assert [hub.get("/keeper", host=name)["switch"] for name in ("hub", "far")] == ["unasked", "on"]
    kept = hub.get(path)
    assert [each["files"] for each in kept["prompts"]] == [[], [str(file)], []]
    assert [each["text"] for each in kept["todos"]] == ["Tidy up"]
    assert kept["children"][0]["title"].startswith("Look round")
    second = {"before": kept["prompts"][1]["id"]}
    assert code_of(hub.api.post(f"{path}/revert", json=second)) == "unconfirmed"
    assert code_of(hub.api.post(f"{path}/revert", json=second | {"confirmed": True})) == "conflict"
    hub.post(f"/sessions/{session}/close")

    assert "+one" in hub.cli("keeper", "diff", session, "--prompt", 2).stdout
    configuration = hub.api.get(f"{path}/configuration").text
    assert "scripted/one" in configuration and "plain-" not in configuration

    whole = hub.texts(session, "user")
    fork = hub.post(f"{path}/fork", before=kept["prompts"][2]["id"])
    assert fork["stored"] and hub.texts(fork["id"], "user") == whole[:2]
    hub.cli("keeper", "revert", fork["id"], "--yes")
    assert hub.texts(fork["id"], "user") == whole[:1] and not file.exists()
    notified = hub.post(f"/sessions/{fork['id']}/notifications", text="A turn for this would commit the revert.")
    assert notified["notifications"]["until"] == "prompt"
    hub.cli("keeper", "unrevert", fork["id"], "--yes")
    assert hub.texts(fork["id"], "user") == whole[:2] and file.exists()

    assert "before prompt 2" in hub.cli("keeper", "revert", session, "--prompt", 2, "--yes").stdout
    assert not file.exists() and hub.summary(session)["revert_staged"]
    assert [each["path"] for each in hub.get(path)["staged"]["diffs"]] == ["a.txt"]
    assert hub.texts(session, "user") == whole[:1]
    assert code_of(hub.api.post(f"/sessions/{session}/rewind", json={"turn": 1})) == "conflict"
    assert hub.post(f"{path}/unrevert", confirmed=True)["staged"] is None
    assert file.exists() and hub.texts(session, "user") == whole

    hub.post(f"{path}/revert", **second, confirmed=True)
    hub.post(f"/sessions/{session}/resume", mode="chat")
    assert hub.wait(session) == "idle"
    hub.send(session, "instead")
    assert hub.wait(session) == "idle"
    assert [each["text"] for each in hub.get(path)["prompts"]] == hub.texts(session, "user") == [whole[0], "instead"]
    assert hub.texts(session)[-1].endswith("instead")
    assert (hub.summary(session)["turns"], hub.summary(session)["revert_staged"]) == (2, False)
    assert hub.items(session, "turn")[-1]["anchor"]["at"] == kept["prompts"][1]["after"]  # so it can be rewound

    terminal = f"/hosts/far/keeper/terminals/{hub.post(f'{path}/terminals')['id']}"
    with Viewer(hub, path=terminal) as viewer:
        viewer.type("env; echo $((6 * 7)) in $PWD; stty size\r")
        viewer.until_output(f"42 in {far.project}".encode())
        viewer.until_output(b"30 100")
        assert recorded(far)["password"].encode() not in viewer.output
    far.restart()
    hub.until_host("far")
    until(lambda: service(far)["terminals"])
    with Viewer(hub, path=terminal) as viewer:
        viewer.until_output(b"42 in")
        viewer.type("exit\r")
        viewer.until_event("ended")
    until(lambda: not service(far)["terminals"])

    server = server_process(far)
    hub.cli("keeper", "--host", "far", "off")
    until(lambda: not server.is_running())
    assert code_of(hub.api.get(path)) == "keeper_off"
    assert check_sent(far)
