import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.waiting import until


def scrape(hub):
    families = text_string_to_metric_families(hub.api.get(f"{hub.url}/metrics").raise_for_status().text)
    samples = (sample for family in families for sample in family.samples)
    return {(each.name.removeprefix("outrider_"), *sorted(each.labels.values())): each.value for each in samples}


def test_metrics_cover_the_fleet_and_a_full_disk_is_not_ready(fleet):
    hub, worker = fleet.hub, fleet.add("worker")
    session = fleet.run(worker, "hello")
    hub.wait(session)
    figures = scrape(hub)
    assert figures["sessions", "idle", "worker"] == figures["host_ready", "worker"] == figures["host_up", "hub"] == 1
    assert figures["actors", "session", "worker"] == 1
    assert figures["tree_memory_bytes", "outrider", "worker"] > 10e6
    assert session not in str(figures)

    (worker.home / "config.toml").write_text("disk_reserve_mb = 1_000_000_000")
    worker.kill()
    until(lambda: scrape(hub)["host_up", "worker"] == 0)
    worker.start()
    hub.until_host("worker")
    figures = scrape(hub)
    assert (figures["host_up", "worker"], figures["host_ready", "worker"]) == (1, 0)
    assert "nearly full" in worker.cli("ready", status=1).stderr
    with httpx.Client(base_url=worker.url, trust_env=False, verify=False) as stranger:
        assert stranger.get("/metrics").status_code == 401
        answer = stranger.get("/api/v1/ready")
        assert (answer.status_code, answer.json()["reason"]) == (503, "This host is not ready.")
