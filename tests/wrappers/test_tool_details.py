"""Images, web searches, sleeps and the settings of each message, on the real agents."""

import base64
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.model.script import HITS, PIXEL
from tests.support.waiting import until
from wrappers.timeline.images import MAX_IMAGE_BYTES, NOT_KEPT, Images, from_base64, from_file
from wrappers.timeline.items import Request, Tool
from wrappers.timeline.sleeps import sleep_ms
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline

PNG = base64.b64decode(PIXEL)
VIEWERS = {
    "claude": ("Read", "file_path", "claude-sonnet-4-5"),
    "codex": ("view_image", "path", "gpt-5.5"),
    "opencode": ("read", "filePath", "scripted/one"),
    "gemini": ("read_file", "file_path", "gemini-2.5-flash"),
}


def call(name, **arguments):
    return f"[[tool {name} {json.dumps(arguments)}]]"


def sleeper(host, session):
    """Approve what is asked until a call counts down."""

    def counting():
        if host.summary(session)["requests"]:
            host.post(f"/sessions/{session}/answer", decision="once")
        return [tool for tool in host.items(session, "tool") if tool["wakes_at"] and tool["status"] == "open"]

    return until(counting, lambda: host.items(session))[-1]


@pytest.mark.parametrize("harness", VIEWERS)
def test_an_image_the_settings_and_a_sleep(host, harness):
    viewer, field, model = VIEWERS[harness]
    picture = host.project / "dot.png"
    picture.write_bytes(PNG)
    session = host.run(harness, call(viewer, **{field: str(picture)}) + "[[say seen]]", model=model)
    assert host.wait(session) == "idle"
    picture.unlink()
    [tool], [answer], [turn] = (host.items(session, kind) for kind in ("tool", "assistant", "turn"))
    image = host.api.get(f"/sessions/{session}/images/{tool['images'][0]}")
    assert (image.headers["content-type"], image.content) == ("image/png", PNG)
    assert PIXEL not in json.dumps(host.items(session))
    assert answer["requested_model"] == turn["requested_model"] == model
    assert "flash" in turn["model"] if harness == "gemini" else answer["model"] == turn["model"] == model
    assert answer["effort"] == turn["effort"] == host.summary(session)["agent"]["effort"]
    assert turn["usage"]["output"] > 0

    host.send(session, "[[run sleep 20 && touch late]]")
    asleep = sleeper(host, session)
    assert asleep["time"] + 20_000 <= asleep["wakes_at"] <= host.get(f"/sessions/{session}/clock")["now"] + 20_000


def test_claude_searches_and_schedules_a_wake_up(host):
    wake_up = call("ScheduleWakeup", delaySeconds=600, reason="The build", prompt="Look", noop=False)
    session = host.run("claude", call("WebSearch", query="tides") + wake_up)
    assert host.wait(session) == "requires_action"
    host.post(f"/sessions/{session}/answer", decision="once")
    assert host.wait(session) == "idle"
    search, sleep = host.items(session, "tool")
    assert (search["category"], search["title"], search["links"]) == ("web", "tides", HITS)
    assert host.summary(session)["agent"]["wakes_at"] == sleep["wakes_at"] > sleep["time"] + 590_000
    assert host.post(f"/sessions/{session}/close")["agent"]["wakes_at"] is None


def test_codex_searches_and_sleeps(host, tmp_path):
    config = tmp_path / "home" / ".codex" / "config.toml"
    config.write_text('features.sleep_tool = { enabled = true, mode = "always_on" }\n' + config.read_text())
    session = host.run("codex", "[[search tides]]" + call("clock.sleep", duration_ms=60_000))
    asleep = sleeper(host, session)
    assert (asleep["category"], asleep["wakes_at"]) == ("sleep", asleep["time"] + 60_000)
    search = host.items(session, "tool")[0]
    assert (search["category"], search["title"]) == ("web", "tides")


def test_a_sleep_starts_when_it_is_approved():
    timeline = Timeline(TimelineState())
    timeline.put("call", Tool("shell", "sleep 5", "execute"))
    timeline.put("ask", Request("Run it?", "sleep 5"))
    assert timeline.get("call").wakes_at is None
    timeline.now = 60_000
    timeline.update("ask", status="allowed")
    timeline.now = 61_000
    timeline.update("call", text="output")
    assert timeline.get("call").wakes_at == 65_000


@pytest.mark.parametrize(
    ("command", "length"),
    [("sleep 2", 2_000), ("sleep 1.5m; ls", 90_000), ("ls; sleep 2", None), ("sleep 2 &", None), ("sleep 1 2", None)],
)
def test_only_a_leading_sleep_counts(command, length):
    assert sleep_ms(command) == length


@given(st.text() | st.just(base64.b64encode(b"<svg onload='alert(1)'/>").decode()))
def test_what_is_no_plain_image_is_not_kept(encoded):
    images = Images()
    assert images.attach(Tool("draw"), from_base64(encoded)) == Tool("draw", text=NOT_KEPT)
    assert not images.unsaved


def test_a_pipe_a_missing_file_and_a_huge_one_are_not_kept(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "huge").write_bytes(PNG.ljust(MAX_IMAGE_BYTES + 1))
    for name in ("pipe", "missing", "huge"):
        assert Images().attach(Tool("view"), from_file(str(tmp_path / name))).text == NOT_KEPT
