import json
from concurrent.futures import ThreadPoolExecutor

from actors.vitals import Vitals
from gateway.placement import rate


def configure(fleet, host, settings):
    (host.home / "config.toml").write_text(settings)
    host.kill()
    fleet.hub.until_host(host.name, "unreachable")
    host.start()
    fleet.hub.until_host(host.name)


def test_auto_picks_a_host_that_fits_and_says_why_the_others_do_not(fleet):
    hub = fleet.hub
    hosts = {name: fleet.add(name, labels=["gpu"]) for name in ("bare", "drained", "fit", "gone", "homeless")}
    for name in ("bare", "drained", "fit", "gone"):
        (fleet.folder / name / "bin" / "repo").mkdir()
    (fleet.folder / "bare" / "bin" / "claude").unlink()
    hub.cli("hosts", "drain", "drained")
    hosts["gone"].kill()
    hub.until_host("gone", "unreachable")
    started = hub.cli("run", "claude", "hi", "--cwd", "~/repo", "--host", "auto", "--label", "gpu", "--detach")
    assert hub.summary(started.stdout.strip())["host"] == "fit"
    for reason in (
        "Placed on fit: ",
        "GiB free",
        "lacks the label gpu",
        "not installed",
        "is draining",
        "is unreachable",
        "does not exist",
    ):
        assert reason in started.stderr
    assert "is draining" in hub.cli("run", "claude", "hi", "--host", "drained", status=1).stderr
    hub.cli("hosts", "label", "fit", "gpu", "--remove")
    assert "No host fits" in hub.cli("run", "claude", "hi", "--cwd", "~/repo", "--label", "gpu", status=1).stderr
    hub.restart().cli("hosts", "drain", "drained", "--undo")
    hub.until_host("drained")
    assert hub.summary(hub.run("claude", "hi", cwd="~/repo", labels=["gpu"]))["host"] == "drained"


def test_each_of_memory_load_and_running_sessions_counts():
    def score(free=8_000, load=1.0, running=0):
        return rate("a", Vitals("linux", "/", 4, load, 16_000, free, 0, 10), running).score

    assert score() > max(score(free=2_000), score(load=3.0), score(running=3))


def test_sessions_that_start_together_spread_out_and_a_retry_stays_put(fleet):
    hub = fleet.hub
    fleet.add("a"), fleet.add("b")

    def start(number):
        return hub.run("claude", "python time.sleep(600)", host="auto", id=f"s{number}")

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(start, [*range(9), 0, 1, 2]))
    counts = [host["sessions"] for host in hub.get("/hosts")]
    assert (sum(counts), min(counts) >= 2) == (9, True), counts
    assert len(list(fleet.folder.glob("*/outrider/runs/*"))) == 9


def test_a_full_host_refuses_until_a_session_closes(fleet):
    hub, host = fleet.hub, fleet.add("small")
    configure(fleet, host, "max_sessions = 1")
    first = fleet.run(host, "hello")
    assert "limit of 1" in hub.cli("run", "claude", "hi", "--host", "small", status=1).stderr
    assert "limit of 1" in str(hub.post("/placements", harness="claude", cwd="/"))
    hub.post(f"/sessions/{first}/close")
    fleet.run(host, "hello")
    host.restart()
    assert "limit of 1" in host.cli("send", first, "resume", status=1).stderr


def test_each_runs_on_every_host_that_fits_and_prints_the_results(fleet):
    hub = fleet.hub
    fleet.add("a", labels=["x"]), fleet.add("b", labels=["x"])
    prompt = "python name = os.environ['HOME'].split('/')[-2]; say(name) if name != 'b' else sys.exit('broken')"
    done = hub.cli("run", "claude", prompt, "--each", "--label", "x", "--json", status=1)
    assert "Not on hub" in done.stderr
    [a, b] = json.loads(done.stdout)
    assert (a["host"], a["state"], a["result"]) == ("a", "idle", "a")
    assert (b["host"], b["state"], "broken" in b["result"]) == ("b", "failed", True)
    assert len(hub.cli("run", "claude", "hi", "--each").stdout.splitlines()) == 4
