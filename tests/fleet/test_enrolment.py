import json

import psutil

from tests.support.waiting import until


def join(host, code, *arguments, status=0):
    return host.cli("join", code, "--no-serve", *(arguments or ("--name", host.name)), status=status)


def test_the_bus_is_closed_unless_asked_for(stand_in_host):
    connections = psutil.Process(stand_in_host.process.pid).net_connections()
    ports = stand_in_host.url.rpartition(":")[2], (stand_in_host.home / "tools.port").read_text()
    assert {each.laddr for each in connections if each.status == "LISTEN"} == {("127.0.0.1", int(n)) for n in ports}
    assert "--bus" in stand_in_host.cli("invite", status=1).stderr


def test_join_enrols_and_serves_and_serve_rejoins(fleet):
    hub, host = fleet.hub, fleet.prepare("far")
    serve, code = host.command, hub.cli("invite", "--label", "gpu").stdout.strip()
    host.command = [*serve[:-3], "join", code, "--name", "far"]
    for command in (host.command, serve[:-2], host.command):  # the last as a container does at each start
        host.command = command
        host.start()
        hub.until_host("far")
        host.stop()
        hub.until_host("far", "unreachable")
    assert [(each["name"], each["labels"]) for each in hub.cli_json("hosts")] == [("hub", []), ("far", ["gpu"])]
    assert "joined its fleet as far" in host.cli("serve", "--name", "other", status=1).stderr
    assert "cannot be a hub" in host.cli("serve", "--bus", "0", status=1).stderr
    assert [path.stat().st_mode & 0o777 for path in (host.home / "membership.json", hub.home / "fleet.json")] == [
        0o600
    ] * 2


def test_an_invitation_works_once_and_outlasts_a_restart_and_a_taken_name(fleet):
    hub, first, second = fleet.hub, fleet.prepare("first"), fleet.prepare("second")
    code = hub.post("/invitations")["code"]
    hub.restart()
    assert "already has a host called HUB" in join(first, code, "--name", "HUB", status=1).stderr
    join(first, f" {code[:40]}\n{code[40:]}\r\n")
    assert "already used" in join(second, code, status=1).stderr
    first.start()
    hub.until_host("first")
    assert "already used" in join(second, code, status=1).stderr
    assert [each["name"] for each in hub.get("/hosts")] == ["hub", "first"]
    second.start()
    assert second.get("/hosts")[0]["hub"] is None


def test_a_bad_code_says_what_is_wrong(fleet):
    hub, host = fleet.hub, fleet.prepare("far")
    code = hub.post("/invitations")["code"]
    assert "not a whole invitation" in join(host, code[:-9], status=1).stderr
    assert "expired" in join(host, hub.post("/invitations", minutes=1e-6)["code"], status=1).stderr
    assert "cannot be connected to" in hub.cli("invite", "--address", "0.0.0.0:1", status=1).stderr
    hub.kill()
    assert f"{hub.bus} cannot be reached" in join(host, code, status=1).stderr


def test_revoking_cuts_the_link_and_a_new_invitation_lets_the_host_back(fleet):
    hub, host = fleet.hub, fleet.add("far")
    session = fleet.run(host, "hello")
    hub.wait(session)
    hub.cli("hosts", "revoke", "far")
    until(lambda: "revoked" in host.cli("hosts").stderr)
    assert (hub.get("/sessions"), len(hub.get("/hosts"))) == ([], 1)
    host.send(session, "still mine")
    assert host.wait(session) == "idle"
    host.kill()
    hub.enrol(host).start()
    until(lambda: hub.get("/sessions"))
    assert len(hub.texts(session)) == 2


def test_a_hub_that_has_moved_is_found_by_a_setting(fleet):
    hub, host = fleet.hub, fleet.add("far")
    hub.open_bus()
    assert json.loads((host.home / "membership.json").read_text())["address"] != hub.bus
    (host.home / "config.toml").write_text(f'hub = "{hub.bus}"')
    host.restart()
    hub.until_host("far")
