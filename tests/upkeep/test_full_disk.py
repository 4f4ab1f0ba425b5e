"""A host whose home is a small tmpfs, in a mount namespace of its own."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support.waiting import until

MIB = 1024 * 1024
WAITS_FOR_GO = "python say('before')\nwhile not os.path.exists('go'): time.sleep(0.01)\n"


class SmallHost:
    """The member ``small`` of a fleet. ``home`` is its home as seen from outside its namespace."""

    def __init__(self, fleet):
        self.host = host = fleet.hub.enrol(fleet.prepare("small"))
        (host.home / "config.toml").write_text("disk_reserve_mb = 16")
        seed = shutil.copytree(host.home, host.home.with_name("seed"))
        mount = 'mount -t tmpfs -o size=32m small "$OUTRIDER_HOME" && cp -r "$0"/. "$OUTRIDER_HOME" && exec "$@"'
        host.command[:0] = ["unshare", "--mount", "--map-root-user", "sh", "-c", mount, str(seed)]
        host.token = "unused"  # its socket is out of reach, so it is driven through the hub
        self.home = Path(f"/proc/{host.start().process.pid}/root{host.home}")
        fleet.hub.until_host("small")

    def fill(self, leaving=0):
        with (self.home / "filler").open("ab", 0) as filler, suppress(OSError):
            while shutil.disk_usage(self.home).free > leaving:
                filler.write(bytes(MIB))

    def free(self):
        (self.home / "filler").unlink()


@pytest.fixture
def small(fleet):
    small = SmallHost(fleet)
    yield small
    for session in fleet.hub.get("/sessions"):
        fleet.hub.post(f"/sessions/{session['id']}/close")


def test_below_the_reserve_new_work_is_refused_and_the_rest_goes_on(fleet, small):
    hub, new = fleet.hub, {"harness": "demo", "cwd": str(small.host.project)}
    session = fleet.run(small.host, "[[run ls]]", "demo")
    assert hub.wait(session) == "requires_action"
    small.fill(leaving=10 * MIB)
    (small.host.project / "changed").touch()
    for refused in (
        hub.api.post("/sessions", json={**new, "host": "small"}),
        hub.api.post(f"/sessions/{session}/prompts", json={"text": "more"}),
        hub.api.put(f"/sessions/{session}/files/content?path=new", content=b"text"),
        hub.api.post("/attachments?host=small&name=new", content=b"text"),
        hub.api.post("/backups", json={"host": "small"}),
    ):
        assert (refused.status_code, refused.json()["code"]) == (507, "disk_full"), refused.text
        assert "9 MiB are free, and new work needs 16 MiB" in refused.json()["reason"]
    assert {each["host"]: each["fits"] for each in hub.post("/placements", **new)} == {"hub": True, "small": False}

    small.fill()
    hub.cli("approve", session)
    assert hub.wait(session) == "idle"
    until(lambda: any("nearly full" in text for text in hub.texts(session, "notice")))  # and so no snapshot
    small.fill()
    hub.post(f"/sessions/{session}/stop")
    assert hub.post(f"/sessions/{session}/close")["state"] == "stopped"
    small.free()
    hub.send(session, "[[say again]]")
    hub.until_said(session, "again")


def test_a_disk_that_fills_in_the_middle_of_turns_loses_nothing_that_was_acknowledged(fleet, small):
    hub = fleet.hub
    calm = fleet.run(small.host, WAITS_FOR_GO + "say('after' * 2_000)")
    flood = fleet.run(small.host, WAITS_FOR_GO + "try: say('x' * 9_000_000)\nexcept OSError: time.sleep(100)")
    for session in (calm, flood):
        hub.until_said(session, "before")
        hub.send(session, "queued")
    (small.home / "ballast").unlink()
    small.fill()
    (small.host.project / "go").touch()
    until(lambda: "parked" in hub.api.get(f"/sessions/{calm}/items").text)
    until(lambda: "parked" in hub.api.get(f"/sessions/{flood}/items").text)
    assert hub.api.post(f"/sessions/{calm}/prompts", json={"text": "refused"}).is_error

    small.free()
    until(lambda: all(hub.api.get(f"/sessions/{session}/items").is_success for session in (calm, flood)), patience=20)
    assert hub.wait(calm) == "idle"
    assert hub.texts(calm)[:2] == ["before", "after" * 2_000]
    assert [(item["text"], item["delivery"]) for item in hub.items(calm, "user")[1:]] == [("queued", "sent")]
    hub.wait(flood)
    assert any("could not be stored" in text for text in hub.texts(flood, "notice"))
    assert [(item["text"], item["delivery"]) for item in hub.items(flood, "user")[1:]] == [("queued", "sent")]

    for file in small.home.glob("journal.db*"):  # SQLite would resolve the path, and so leave the namespace
        shutil.copy(file, small.host.project)
    with closing(sqlite3.connect(small.host.project / "journal.db")) as journal:
        assert journal.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert json.loads((small.home / "membership.json").read_text())
