import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from tests.plugins.servers import (
    FOREVER,
    ID,
    attempt,
    hasty_host,
    install_server,
    log,
    processes,
    run,
    state,
    until_state,
    write_server,
)
from tests.plugins.support import change, configure, install, remove
from tests.support.waiting import PATIENCE, until

LINGER = "import subprocess; subprocess.Popen(['sleep', '600'], start_new_session=True); "
LINGER += "threading.Thread(target=threading.Event().wait).start()"


@pytest.fixture
def host(tmp_path):
    with hasty_host(tmp_path) as host:
        yield host


def hasty(host, code, seconds=PATIENCE, ping=PATIENCE, **more):
    return host.api.post(f"/hasty/{ID}", json={"code": code, "seconds": seconds, "ping": ping, **more}).json()


def until_said(host, text, /, **query):
    until(lambda: any(text in line for _, line in log(host, **query)), lambda: log(host, **query)[-5:])


def test_a_server_starts_at_its_first_call_and_talks_both_ways(host):
    settings = [
        {"id": "size", "title": "Size", "default": 1},
        {"id": "pin", "title": "PIN", "default": "", "secret": True},
    ]
    install_server(host, contributes={"settings": settings}, capabilities=["storage"])
    assert (state(host)["state"], processes(host)) == ("inactive", [])

    data, chosen = str(host.home / "plugins" / "data" / ID), {"size": 1, "pin": ""}
    assert run(host, "result = told") == {
        "protocol": 1,
        "plugin": ID,
        "host": "local",
        "data": data,
        "settings": chosen,
    }
    configure(host, pin="open sesame")
    assert run(host, "result = told['settings']") == {"size": 1, "pin": "open sesame"}

    with ThreadPoolExecutor() as pool:  # the first call ends only after the second has begun
        first = pool.submit(run, host, "print('waiting', file=sys.stderr); result = answers.get()")
        until_said(host, "waiting")
        run(host, "answers.put('second')")
        assert first.result() == "second"

    assert run(host, "ask('storage.set', key='k', value=7); result = ask('storage.get', key='k')['result']") == 7
    assert run(host, "result = ask('sessions.list')['error']['data']") == {"code": "forbidden"}
    assert run(host, "result = ask('nonsense')['error']['code']") == -32601
    run(host, "ask('status.set', text='Up', url='https://example.org/')")
    assert state(host)["status"]["url"] == "https://example.org/"
    failed = attempt(host, "raise ValueError('open sesame')")
    assert (failed["code"], "ValueError" in failed["reason"], "sesame" in failed["reason"]) == ("plugin_error", 1, 0)
    for value in "2 ** 70", "eval('[' * 40 + ']' * 40)":
        assert "64 bits" in attempt(host, f"result = {value}")["reason"]

    run(host, "print('stray'); print('with open sesame and token=abcdef', file=sys.stderr)")
    until_said(host, "with ")
    lines = log(host)
    assert lines[0] == ("host", "Started version 1.0.0, confined.")
    assert ("stdout", "stray") in lines
    assert any(text.startswith("Refused sessions.list") for _, text in lines)
    assert not any(secret in json.dumps(lines) for secret in ("sesame", "abcdef"))
    assert log(host, after=len(lines) - 1) == log(host, limit=1) == lines[-1:]

    assert host.api.get("/plugins/acme.other/logs").status_code == 404
    until(lambda: "acme.other" not in json.dumps(host.get("/actors")))


def test_a_server_killed_mid_call_comes_back_and_sessions_are_unharmed(fleet):
    hub, remote = fleet.hub, fleet.add("remote")
    install(hub, write_server(hub.project, runs_on="hosts"), hosts=["hub", "remote"])
    until(lambda: "result" in attempt(hub, host="remote"))

    for machine in hub, remote:
        gate, there = machine.project / "go", {"host": machine.name}
        session = fleet.run(machine, f"python say('before')\nwhile not os.path.exists({str(gate)!r}): time.sleep(.02)")
        hub.until_said(session, "before")
        agent = hub.summary(session)["pid"]
        with ThreadPoolExecutor() as pool:
            code = f"ask('status.set', text='Busy'); print('mid-call', file=sys.stderr); {FOREVER}"
            call = pool.submit(attempt, hub, code, **there)
            until_said(hub, "mid-call", **there)
            next(each for each in processes(machine) if each.name().startswith("python")).kill()
            assert call.result()["code"] == "plugin_stopped"
            assert "exit status 137. mid-call" in call.result()["reason"]

        assert run(hub, "result = told['host']", **there) == machine.name
        assert (state(hub, **there)["state"], state(hub, **there)["status"]["text"]) == ("running", "")
        gate.touch()
        assert (hub.wait(session), hub.summary(session)["pid"]) == ("idle", agent)


def test_a_server_that_misbehaves_is_ended_and_at_last_parked(host):
    install_server(host)
    run(host, "told['run'] = 'first'")
    assert hasty(host, FOREVER, seconds=0.1)["code"] == "timeout"
    until_said(host, "did not answer")
    assert run(host, "result = told['run']") == "first"  # slow, and not hung

    run(host, "deaf.set()")
    assert hasty(host, "", seconds=0.1, ping=0.05)["code"] == "timeout"
    until_said(host, "It hung")
    assert "a line of over 16 MiB" in attempt(host, "while True: os.write(1, b'x' * 65536)")["reason"]
    run(host, "deaf.set()")
    hasty(host, "", seconds=0.05)  # the last line that it reads
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(hasty, host, "", load=17 << 20) for _ in range(3)]
        assert all("input unread" in call.result()["reason"] for call in calls)
    assert "Crash 4 of 5, with exit status 3. bye" in attempt(host, "os.write(2, b'bye'); os._exit(3)")["reason"]
    attempt(host, "os._exit(0)")

    assert (attempt(host)["code"], state(host)["state"]) == ("plugin_parked", "parked")
    until(lambda: [each["name"] for each in host.get("/hosts")[0]["parked_helpers"]] == [f"plugin-{ID}"])
    assert processes(host) == []
    host.post(f"/helpers/plugin-{ID}/unpark")
    assert run(host)


def test_floods_wait_on_their_own_pipes(host):
    floods = {
        "acme.stdout": "os.write(1, b'noise\\n' * 100)",
        "acme.stderr": "os.write(2, b'noise' * 120)",
        "acme.requests": 'os.write(1, b\'{"id": 1, "method": "sessions.list"}\\n\' * 16)',
    }
    for id, flood in floods.items():
        install_server(host, id)
        code = f"def flood():\n with open('{host.home}/plugins/data/{id}/sent', 'wb', 0) as sent:\n"
        code += f"  while True: {flood}; sent.write(b'.')\nthreading.Timer(0.05, flood).start()"
        run(host, code, id)
    for id in floods:
        until(lambda id=id: len(log(host, id)) > 1)

    assert host.wait(host.run("claude", "hello")) == "idle"
    for id in "acme.stdout", "acme.requests":  # a minute of lines at the full allowance is less than this
        assert (host.home / "plugins" / "data" / id / "sent").stat().st_size < 2_500
    assert all(len(text) <= 2_000 for _, text in log(host, "acme.stderr"))
    assert len(log(host, "acme.stdout", limit=10_000)) <= 1_200
    assert log(host, "acme.stdout", limit=10_000)[0][1].startswith("Started")


def test_the_guard_parks_a_server_that_takes_too_much_memory(tmp_path):
    host = hasty_host(tmp_path)
    (host.home / "config.toml").write_text("[guard]\nsample_seconds = 0.05\nhelper_memory_mb = 50\n")
    with host:
        install_server(host)
        assert "against a limit of 50" in attempt(host, f"hoard = b'x' * (80 << 20); {FOREVER}")["reason"]
        assert state(host)["state"] == "parked"
        host.post(f"/plugins/{ID}/server/restart")
        assert run(host)

        install_server(host, "acme.lost", server=["no-such-program"])
        assert "'no-such-program' is missing" in attempt(host, "", "acme.lost")["reason"]


def test_no_process_is_left_behind(host):
    def lingering():
        until_state(host, "running")
        run(host, LINGER)
        found = processes(host)
        assert "sleep" in [each.name() for each in found]
        return found

    def living(found):
        with suppress(psutil.NoSuchProcess):
            return any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in found)
        return True  # look again

    background = {"contributes": {"background": True}}
    install_server(host, **background)
    for end in (
        lambda: install_server(host, version="1.0.1", **background),
        host.restart,
        lambda: (host.stop(), until(lambda: not processes(host)), host.start()),
        lambda: (change(host, enabled=False), until(lambda: not processes(host)), change(host, enabled=True)),
        lambda: remove(host),
    ):
        found = lingering()
        end()
        until(lambda found=found: not living(found), found)
    assert processes(host) == []
