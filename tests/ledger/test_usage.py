"""``outrider usage`` and its routes, on real hosts."""

import csv
import io
import shutil
import subprocess

from actors.journal.messages import Payer
from tests.support.agents import agent_environment
from tests.support.host import Host
from tests.support.ledger import charge
from tests.support.waiting import until
from wrappers.timeline.charges import Charge

NEW_YEAR = 1_767_225_600_000  # 2026-01-01 in UTC
HOSTILE = '=HYPERLINK("x");\t@y\x1b[2J'


def test_the_ledgers_of_all_hosts_are_merged_priced_and_printed(fleet):
    hub, far = fleet.hub, fleet.add("far")
    for host in (hub, far):
        used = [Charge(str(n), NEW_YEAR - n // 2, None, "mine", input=1_000_000) for n in range(3)]
        charge(host, Payer("codex", host.name, "/work", "default"), *used)
    charge(far, Payer("claude", "other", "/数据"), Charge("a", NEW_YEAR, None, HOSTILE, output=5, cost_usd=0.00001))

    def figures(*options):
        groups = hub.cli_json("usage", "--harness", "codex", *options)
        return [
            (next(iter(each.values())), each["charges"], each["estimated_usd"], each["unpriced"]) for each in groups
        ]

    assert figures("--by", "model") == [("mine", 6, None, 6_000_000)]
    (hub.home / "prices.toml").write_text("mine = { input = 2 }")
    assert figures("--by", "day", "model", "--zone", "UTC") == [("2025-12-31", 2, 4, 0), ("2026-01-01", 4, 8, 0)]
    assert figures("--by", "month", "--zone", "Asia/Tokyo", "--since", "2026-01-01") == [("2026-01-01", 6, 12, 0)]
    western = hub.cli("usage", "--by", "day,host", "--until", "2026-01-01", environment={"TZ": "America/Lima"}).stdout
    assert [line.split()[0] for line in western.splitlines()] == ["DAY", "2025-12-31", "2025-12-31", "total"]

    [row] = csv.DictReader(io.StringIO(hub.cli("usage", "--rows", "--csv", "--account", "").stdout))
    assert (row["model"], row["project"]) == ("'=HYPERLINK(\"x\");' @y\\x1b[2J", "/数据")
    assert (row["host"], row["input"], row["reported_usd"]) == ("far", "", "0.00001")
    paged, page = [], {"next": "0:0:"}
    while page["next"]:
        paged += (page := hub.get("/usage/rows", limit=2, cursor=page["next"]))["rows"]
    assert (len(paged), paged) == (7, hub.cli_json("usage", "--rows"))

    for bad in ({"by": "colour"}, {"by": "day,week"}, {"zone": "../x"}, {"host": "nowhere"}, {"session": "nothing"}):
        assert hub.api.get("/usage", params=bad).status_code in (400, 404)
    far.kill()
    hub.until_host("far", "unreachable")
    assert "far did not answer" in hub.cli("usage").stderr
    (hub.home / "prices.toml").write_text("mine = 2")
    assert "prices.toml, line 1: mine: " in hub.cli("usage", status=1).stderr


def test_a_conversation_made_outside_is_counted_once_and_outlasts_its_transcript(fleet, tmp_path, model):
    environment, hub = agent_environment(tmp_path / "home", model.port), fleet.hub

    def counted():
        groups = hub.get("/usage", by="session,account", wait=True)["groups"]
        return {tuple(group["key"]): group["sums"]["charges"] for group in groups}

    with hub.enrol(Host(tmp_path / "far", environment, "far")) as far:
        hub.until_host("far")
        subprocess.run(
            ["claude", "-p", "first"], env=environment, cwd=far.project, stdin=subprocess.DEVNULL, check=True
        )
        [group] = hub.cli_json("usage", "--by", "session", "host", "project", "--wait")
        assert (group["host"], group["project"], group["title"]) == ("far", str(far.project), "first")

        hub.send(session := group["session"], "second")
        hub.wait(session)
        spent = {(session, None): 1, (session, "default"): 1}
        assert counted() == spent
        hub.cli("fork", session)
        hub.cli("rewind", session, "--turn", 2, "--yes")
        hub.post(f"/sessions/{session}/close")
        until(lambda: not hub.get("/usage", wait=True)["ingesting"])
        assert counted() == spent

        shutil.rmtree(tmp_path / "home" / ".claude" / "projects")
        far.restart()
        until(lambda: counted() == spent and not hub.get("/usage", wait=True)["ingesting"])
