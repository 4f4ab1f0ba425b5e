"""Conversations that the real agents make without Outrider."""

import subprocess

import pytest

from tests.support.host import Host
from tests.support.waiting import PATIENCE, until

ON_ITS_OWN = {
    "claude": ["claude", "-p"],
    "codex": ["codex", "exec", "--skip-git-repo-check"],
    "gemini": ["gemini", "-p"],
    "opencode": ["opencode", "run"],
}
RESUMING = {"claude": "delta -r {}", "codex": "resume {} delta", "gemini": "delta -r {}", "opencode": "delta -s {}"}


@pytest.mark.parametrize("harness", ON_ITS_OWN)
def test_a_conversation_made_elsewhere_appears_on_the_hub_and_resumes(fleet, tmp_path, environment, model, harness):
    hub = fleet.hub

    def listed():
        return hub.get("/conversations", host="far", harness=harness)["conversations"]

    with hub.enrol(Host(tmp_path, environment, "far")) as far:
        hub.until_host("far")
        assert listed() == []
        command = [*ON_ITS_OWN[harness], "alpha[[gate outside]][[say done]]"]
        with subprocess.Popen(command, env=environment, cwd=far.project, stdin=subprocess.DEVNULL) as agent:
            try:
                [found] = until(listed)
                session = found["id"]
                until(lambda: listed()[0]["external"])
                assert "Another process" in hub.cli("send", session, "too soon", status=1).stderr
            finally:
                model.open("outside")
                assert agent.wait(PATIENCE) == 0
        until(lambda: not listed()[0]["external"])
        assert found["cwd"] == str(far.project)
        assert [hit["session"] for hit in hub.cli_json("search", "ALPHA", "--kind", "user", "--wait")] == [session]

        hub.send(session, "bravo")
        assert hub.wait(session) == "idle"
        assert model.saw("alpha", "bravo")
        assert ["alpha" in text for text in hub.texts(session, "user")] == [True, False]
        assert listed() == []

        # It goes on elsewhere while our agent rests.
        conversation = hub.summary(session)["agent"]["conversation"]
        command = [*ON_ITS_OWN[harness], *RESUMING[harness].format(conversation).split()]
        run = subprocess.run(command, check=False, env=environment, cwd=far.project, input=b"", capture_output=True)
        if harness == "codex":  # it lets only one process have a thread
            assert b"active writer" in run.stderr
            return
        until(lambda: hub.summary(session)["asleep"] and not hub.summary(session)["external"])
        hub.send(session, "echo")
        assert hub.wait(session) == "idle"
        assert model.saw("alpha", "bravo", "delta", "echo")
        assert [text.strip('"')[:4] for text in hub.texts(session, "user")] == ["alph", "brav", "delt", "echo"]
        assert "rewound_elsewhere" not in [notice["code"] for notice in hub.items(session, "notice")]
        assert not hub.post(f"/sessions/{session}/close")["external"]
