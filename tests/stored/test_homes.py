"""Every later version must open the folders in homes/, and show what their own version showed."""

import pytest

from gateway.version import VERSION
from tests.stored.packing import HOMES, Places, answer, read_json, unpack
from tests.support.host import Host
from tests.support.waiting import until

VERSIONS = sorted(folder.name for folder in HOMES.iterdir())


def as_then(shown, stored):
    """Leave out the fields that later versions have added."""
    if isinstance(shown, dict) and isinstance(stored, dict):
        return {key: as_then(shown[key], stored[key]) for key in stored if key in shown}
    if isinstance(shown, list) and isinstance(stored, list) and len(shown) == len(stored):
        return list(map(as_then, shown, stored))
    return shown


def test_this_version_has_stored_a_folder():
    assert VERSION in VERSIONS, "Run `python -m tests.stored.make`."


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_folder_shows_all_that_it_held_and_its_sessions_go_on(version, tmp_path):
    places, environment = Places(tmp_path), {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
    unpack(HOMES / version, places, tmp_path)
    answers = read_json(HOMES / version / "answers.json", places)
    hub, box = (Host(tmp_path / name, environment, name) for name in ("hub", "box"))
    hub.token = answers.pop("token")
    with hub.open_bus():
        (box.home / "config.toml").write_text(f'hub = "{hub.bus}"\n')
        with box:
            hub.until_host("box")
            until(lambda: hub.api.get("/sessions/far").json().get("state") == "stopped", lambda: hub.get("/sessions"))
            for path, stored in answers.items():
                assert as_then(answer(hub, path), stored) == stored, path
            assert "My agent" in [harness["name"] for harness in hub.get("/harnesses")]

            hub.until_said("cut", "Queued")
            assert (hub.wait("cut"), hub.texts("cut")) == ("idle", ["Before the cut", "Queued"])
            assert [request["status"] for request in hub.items("cut", "request")] == ["withdrawn"]
            for session, said in {"tree": "In a tree", "far": "Far away"}.items():
                hub.send(session, "[[say Resumed]]")
                assert (hub.wait(session), hub.texts(session)) == ("idle", [said, "Resumed"])
                conversation = answers[f"/sessions/{session}"]["agent"]["conversation"]
                assert hub.summary(session)["agent"]["conversation"] == conversation
            if answers["/sessions/codex"].get("redo"):
                hub.post("/sessions/codex/redo")
                assert hub.texts("codex")[-1] == "Rewound"
