from tests.jobs.rig import add, ended, output
from tests.support.waiting import until


def test_a_prompt_job_goes_by_its_own_turn_on_a_real_agent(host, model):
    fresh = add(host, prompt="[[run touch made]] [[say Made it]]", harness="claude", name="Nightly")
    session = host.get(f"/jobs/{fresh}")["runs"][0]["session"]
    until(lambda: [each for each in host.get("/sessions") if each["state"] == "requires_action"])
    host.restart()
    host.post(f"/sessions/{session}/answer", decision="once")
    assert (ended(host, fresh)["outcome"], output(host, fresh)) == ("succeeded", "Made it\n")
    [prompt] = host.items(session, "user")
    assert prompt["by_outrider"] and prompt["text"].startswith('[Sent by Outrider\'s job "Nightly"]')
    assert (host.summary(session)["title"], host.summary(session)["state"]) == ("Nightly", "stopped")

    host.send(session, "[[gate busy]] [[say Mine]]")
    withdrawn, failing = (add(host, prompt=text, session="Nightly") for text in ("Never", "[[fail 400]]"))
    until(lambda: len([each for each in host.summary(session)["queue"] if each["origin"] != "person"]) == 2)
    assert host.post(f"/jobs/{withdrawn}", action="stop")["runs"][0]["outcome"] == "stopped"
    model.open("busy")
    run = ended(host, failing)
    assert (run["outcome"], run["reason"]) == ("failed", host.summary(session)["failure"]["text"])
    assert not any("Never" in text for text in host.texts(session, "user"))


def test_a_turn_past_its_time_limit_is_stopped_and_a_refused_mode_fails_the_run(stand_in_host):
    host = stand_in_host
    slow = add(host, prompt="[[run true]]", harness="demo", timeout=1)
    strict = add(host, prompt="Hello", harness="demo", settings={"mode": "no-such-mode"})
    run = ended(host, slow)
    assert run["outcome"] == "timed_out"
    until(lambda: host.summary(run["session"])["state"] in ("idle", "stopped"))
    run = ended(host, strict)
    assert (run["outcome"], host.texts(run["session"])) == ("failed", [])
    assert "did not take no-such-mode" in run["reason"] and host.summary(run["session"])["queue"] == []
