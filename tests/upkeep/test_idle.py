"""Idle sessions give up their agents."""

import json
import sys
import time
import zlib
from pathlib import Path

import psutil

from tests.support import mcp_form_server
from tests.support.fleet import faulty_host
from tests.support.host import Host
from tests.support.waiting import until


def sleeping_after(host, seconds):
    (host.home / "config.toml").write_text(f"idle_minutes = {seconds / 60}")
    return host


def asleep(host, session):
    until(lambda: host.summary(session)["asleep"], lambda: host.summary(session))
    return host.summary(session)


def outlasts_another(host, *sessions):
    """Whether they are still awake when a session that came to rest later has fallen asleep."""
    asleep(host, host.run("demo", "[[say hello]]"))
    return all(host.summary(session)["pid"] for session in sessions)


def test_a_real_agent_sleeps_unless_it_has_a_job_and_wakes_as_it_was(tmp_path, environment, model):
    server = {"command": sys.executable, "args": [mcp_form_server.__file__]}
    Path(environment["HOME"], ".claude.json").write_text(json.dumps({"mcpServers": {"shop": server}}))
    with sleeping_after(Host(tmp_path, environment), 0.3) as host:
        script = '[[run mkfifo zebra]] [[tool CronCreate {"cron": "0 0 1 6 *", "prompt": "later"}]]'
        session = host.run("claude", script, settings={"effort": "low"})
        assert host.wait(session) == "requires_action"
        host.cli("approve", session, "--always")
        assert host.wait(session) == "idle"
        assert outlasts_another(host, session)

        agent = psutil.Process(host.summary(session)["pid"])
        [job] = [word for word in host.texts(session, "tool")[-1].split() if len(word) == 8 and word.isalnum()][:1]
        host.send(session, f'[[tool CronDelete {{"id": "{job}"}}]]')
        assert asleep(host, session)["state"] == "idle"
        assert not agent.is_running() or agent.status() == psutil.STATUS_ZOMBIE
        assert 'ask again for what you allowed "always"' in host.texts(session, "notice")[-1]

        assert "rules" in host.get(f"/sessions/{session}/rules")
        host.send(session, "[[say awake]]")
        host.until_said(session, "awake")
        assert "mkfifo zebra" in str(model.requests[-1])
        assert host.summary(session)["agent"]["effort"] == "low"

        wake_up = {"delaySeconds": 600, "reason": "The build", "prompt": "Look", "noop": False}
        host.send(session, f"[[tool ScheduleWakeup {json.dumps(wake_up)}]]")
        assert host.wait(session) == "idle"
        assert outlasts_another(host, session)


def test_work_keeps_a_session_awake(tmp_path):
    with sleeping_after(faulty_host(tmp_path), 0.2) as host:
        serving = host.run("claude", "python say(os.popen('setsid sleep 100 >/dev/null & echo $!').read())")
        asking, terminal = host.run("demo", "[[run ls]]"), host.run("shell")
        assert (host.wait(serving), host.wait(asking)) == ("idle", "requires_action")
        assert outlasts_another(host, serving, asking, terminal)
        psutil.Process(int(host.texts(serving)[0])).kill()
        asleep(host, serving)


def test_the_time_counts_across_a_restart_and_sleep_changes_no_mark(tmp_path):
    with sleeping_after(faulty_host(tmp_path), 0) as host:
        session = host.run("claude", "hello")
        host.wait(session)
        host.api.patch(f"/sessions/{session}", json={"seen": 1_000}).raise_for_status()
        before, items = host.summary(session), host.items(session)
        sleeping_after(host, 3_600).restart()
        assert host.summary(session)["pid"] == before["pid"]
        host.kill()
        host.command[3:4] = ["tests.support.skewed_host", "1"]  # an hour later
        after = asleep(host.start(), session)
        assert (after["state"], after["pid"], after["unread"], after["failure"]) == ("idle", None, None, None)
        assert (after["updated"], host.items(session)) == (before["updated"], items)
        assert "idle (asleep)" in host.cli("ls").stdout
        assert host.post(f"/sessions/{session}/close")["state"] == "stopped"


def test_prompts_that_race_the_sleep_run_once(tmp_path):
    with sleeping_after(faulty_host(tmp_path), 0.02) as host:
        session, prompts = host.run("claude"), [f"prompt {number}" for number in range(10)]
        for number, prompt in enumerate(prompts):
            host.send(session, prompt)
            assert host.wait(session) == "idle"
            time.sleep(number * 0.004)  # not a wait: it moves the next prompt across the moment of the sleep
        assert host.texts(session, "user") == prompts
        assert host.texts(session) == [f"{len(prompt)} {zlib.crc32(prompt.encode())}" for prompt in prompts]
