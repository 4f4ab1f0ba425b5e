"""Each real agent delegates to the next, on another host."""

from tests.support.agents import agent_environment
from tests.support.host import Host
from tests.support.runs import DONE, ended, runs_of, step, until_delivered
from tests.support.waiting import until

AGENTS = ["claude", "codex", "opencode", "gemini"]


def test_each_agent_delegates_to_another_on_another_host(host, model, tmp_path):
    (host.home / "config.toml").write_text('[runs]\ntrusted_hosts = ["server"]')
    hub = host.open_bus()
    environment = agent_environment(tmp_path / "server-home", model.port) | {"OPENCODE_PERMISSION": '{"bash": "allow"}'}
    with hub.enrol(Host(tmp_path / "server", environment, "server")) as server:
        hub.until_host("server")
        parents = {}
        for number, harness in enumerate(AGENTS):
            here, there = (hub, server) if number % 2 else (server, hub)
            report = step("report", **DONE | {"summary": f"Done for {harness}"})
            child = {"harness": AGENTS[(number + 1) % 4], "host": there.name, "cwd": str(there.project)}
            if child["harness"] == "opencode":  # which must ask, although its configuration says otherwise
                report = f"[[run touch made]] {report}"
            else:
                child["permission"] = "read"
            parents[harness] = here, here.run(harness, step("delegate", prompt=report, **child)), child
        for here, parent, _ in parents.values():
            assert here.wait(parent) == "requires_action"
            here.post(f"/sessions/{parent}/answer", decision="once")
        asking = until(lambda: [card for card in hub.items(parents["codex"][1], "run") if card["requests"]])[0]
        assert (asking["waiting"], asking["requests"][0]["text"]) == ("person", "touch made")
        hub.post(f"/sessions/{asking['session']}/answer", decision="once")
        for harness, (here, parent, child) in parents.items():
            [run] = runs_of(here, parent)
            result = ended(here, run)
            assert (result["state"], result["harness"], result["host"]) == (
                "completed",
                child["harness"],
                child["host"],
            ), result
            here.until_said(parent, f"Done for {harness}")
            until_delivered(here, run)
            assert hub.get(f"/runs/{run}")["delivered"] == "tool"
            assert [card["state"] for card in here.items(parent, "run")] == ["completed"]
