import zlib

import pytest

from tests.support.waiting import until

MIB = 1024 * 1024


@pytest.fixture
def host(stand_in_host):
    return stand_in_host


def test_a_crash_shows_the_end_of_stderr(host):
    session = host.run("claude", "python print('x' * 9000, 'out of cheese', file=sys.stderr); sys.exit(3)")
    assert host.wait(session) == "failed"
    failure = host.summary(session)["failure"]
    assert failure["code"] == "crashed"
    assert "status was 3" in failure["text"]
    assert failure["text"].endswith("out of cheese")
    host.send(session, "again")
    assert host.wait(session) == "idle"


def test_an_agent_that_cannot_start_keeps_the_prompt_and_is_not_started_again(host):
    (host.home / "config.toml").write_text('[harnesses.broken]\ncommand = ["sh", "-c", "echo no licence >&2; exit 1"]')
    host.restart()
    session = host.run("broken", "my words")
    assert host.wait(session) == "failed"
    assert "no licence" in host.summary(session)["failure"]["text"]
    assert [(item["text"], item["delivery"]) for item in host.items(session, "user")] == [("my words", "not_sent")]


def test_an_agent_whose_harness_was_removed_is_ended_with_the_reason(host):
    (host.home / "config.toml").write_text('[harnesses.mute]\ncommand = ["sleep", "600"]')
    host.restart()
    session = host.run("mute", "hello")
    (host.home / "config.toml").unlink()
    host.restart()
    assert host.wait(session) == "stopped"
    assert "cannot carry on" in host.texts(session, "notice")[-1]
    assert host.api.post(f"/sessions/{session}/prompts", json={"text": "x"}).json()["code"] == "unknown_harness"


def test_stop_hands_back_the_queue_and_ends_an_agent_that_ignores_it(host):
    (host.home / "config.toml").write_text('[harnesses.mute]\ncommand = ["sleep", "600"]')
    never_ready = host.restart().run("mute", "hello")
    wanted_again = host.run("mute", "hello")
    for each in (never_ready, wanted_again):
        host.post(f"/sessions/{each}/stop")
    host.send(wanted_again, "after all")
    session = host.run("claude", "python say('deaf'); time.sleep(600)")
    host.until_said(session, "deaf")
    assert [entry["preview"] for entry in host.send(session, "later")["queue"]] == ["later"]
    assert host.post(f"/sessions/{session}/stop")["queue"] == []
    host.restart()
    assert host.wait(session) == host.wait(never_ready) == "stopped"
    assert [entry["preview"] for entry in host.summary(wanted_again)["queue"]] == ["after all"]
    assert host.items(session, "user")[-1]["delivery"] == "not_sent"
    assert "did not react to Stop" in host.texts(session, "notice")[-1]


def test_queued_prompts_run_in_order_once_each(host):
    session = host.run("claude")
    for number in [*range(20), 3, 19]:
        host.send(session, f"python say('{number}')", id=f"p{number}")
    assert host.wait(session) == "idle"
    assert host.texts(session) == [str(number) for number in range(20)]
    assert (
        host.api.post(f"/sessions/{session}/prompts", json={"id": "p3", "text": "other"}).json()["code"] == "conflict"
    )


def test_senseless_output_is_counted_and_harms_nothing(host):
    lines = [b"plain words", b"[1]", b'{"type":"novel"}', b'{"type":"assistant"}', b"[" * 100_000, b'{"a":' * 100_000]
    torn = b'{"type":"assistant","message":{"content":[{"type":"text","text":"cut \\ud83d \xff \\ud83d\\ude00"}]}}'
    output = b"\n".join([*lines, torn, b""])
    session = host.run("claude", f"python sys.stdout.buffer.write({output!r}); say('after')")
    assert host.wait(session) == "idle"
    assert host.texts(session) == ["cut \ufffd \ufffd 😀", "after"]
    assert host.summary(session)["unknown_records"] == {"not a JSON object": 4, "novel": 1, "malformed assistant": 1}


def test_values_of_the_wrong_type_never_reach_the_journal(host):
    records = [
        {"type": "system", "subtype": "init", "model": 5, "permissionMode": []},
        {"type": "assistant", "message": {"content": [{"type": "text", "text": 5}]}},
        {"type": "assistant", "message": {"content": [{"type": "tool_use", "id": 5, "name": "x", "input": {}}]}},
        {"type": "stream_event", "event": {"type": "content_block_delta", "delta": {"type": "text_delta", "text": 5}}},
    ]
    session = host.run("claude", f"python [emit(**record) for record in {records}]; say('after'); time.sleep(600)")
    host.until_said(session, "after")
    assert sum(host.restart().summary(session)["unknown_records"].values()) == len(records)
    assert host.texts(session) == ["after"]


def test_an_unknown_request_is_refused_visibly(host):
    ask = "emit(type='control_request', request_id='r', request={'subtype': 'novel'})"
    session = host.run("claude", f"python {ask}; say(json.loads(sys.stdin.buffer.readline())['response']['subtype'])")
    assert host.wait(session) == "idle"
    assert host.texts(session) == ["error"]
    assert "novel" in host.texts(session, "notice")[-1]


def test_a_line_just_under_the_limit_arrives_and_one_over_it_is_reported(host):
    session = host.run("claude", f"python say('x' * {64 * MIB - 500}); say('y' * {64 * MIB}); say('after')")
    assert host.wait(session) == "idle"
    assert [len(text) for text in host.texts(session)] == [64 * MIB - 500, 5]
    assert "over 64 MiB" in host.texts(session, "notice")[-1]


def test_any_text_and_any_folder_name_work(host):
    folder = host.project / "-a b'\"$(x)\n日本%20*"
    folder.mkdir()
    text = "\x00\x1b[2J \u2028 '\"\\ 😀 \r\n$(touch x)"
    session = host.run("claude", text, cwd=str(folder))
    host.send(session, "python say(os.getcwd())")
    assert host.wait(session) == "idle"
    assert host.texts(session) == [f"{len(text)} {zlib.crc32(text.encode())}", str(folder.resolve())]
    assert host.texts(session, "user")[0] == text


def test_an_agent_inherits_the_environment_without_our_token(host):
    host.environment |= {"OUTRIDER_TOKEN": "secret", "MINE": "kept"}
    host.restart()
    session = host.run("claude", "python say(str([os.environ.get(name) for name in ('OUTRIDER_TOKEN', 'MINE')]))")
    until(lambda: host.texts(session))
    assert host.texts(session) == ["[None, 'kept']"]


def test_pages_read_the_same_in_both_directions(host):
    session = host.run("claude", "records 700 0 5000")
    host.wait(session)
    page, backwards = {"more": True}, []
    while page["more"]:
        page = host.get(
            f"/sessions/{session}/items", limit=300, **({"before": backwards[0]["id"]} if backwards else {})
        )
        assert len(page["items"]) < 300, "a page also ends by size"
        backwards = page["items"] + backwards
    assert backwards == host.items(session)
    assert [item["id"] for item in backwards] == list(range(1, 704))


def test_the_billing_notice_comes_at_first_use_only(host):
    first, second = host.run("claude", "a"), host.run("claude", "b")
    assert "programmatic" in host.texts(first, "notice")[0]
    assert host.texts(second, "notice") == []
