"""The wrapper of a plugin's protocol, with a function in the place of the server."""

from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wrappers.harness import Start
from wrappers.plugin.contributions import PluginHarness
from wrappers.plugin.harness import plugin_harness
from wrappers.plugin.manifest import Engines, Manifest
from wrappers.plugin.rendering import REQUEST
from wrappers.plugin.wrapper import MAX_RECORD, MAX_STATE, NoAnswer, PluginState, PluginWrapper
from wrappers.prompt import Image, Prompt
from wrappers.timeline.items import Answer
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import InvalidAnswer

HARNESS = plugin_harness(
    Manifest("acme.hello", "1.0.0", Engines("")), PluginHarness("mine", "Mine", ("agent",), "plugin"), Path("/plugin")
)
RUBBISH = [
    None,
    {"ops": []},
    {"state": {}, "ops": [{"op": "text", "text": "half"}, {"op": "dance"}]},
    {"state": {}, "ops": [{"op": "write", "line": "two\nlines"}]},
    {"state": {}, "ops": [{"op": "end", "usage": {"input": -1}}]},
    {"state": {"big": "x" * MAX_STATE}},
]


def wrapper_with(call, timeline=None, state=None):
    wrapper = PluginWrapper(HARNESS, Start("/"), timeline or Timeline(TimelineState()), state or PluginState())
    wrapper.call = call
    return wrapper


def answering(*ops):
    return lambda method, params: {"state": {}, "ops": list(ops)}


def away(method, params):
    raise NoAnswer("It is away.")


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*range(len(RUBBISH)), "away", "fine", "fine"]), max_size=20))
def test_no_failure_of_the_server_loses_or_doubles_a_line(moods):
    moods = iter(moods)

    def call(method, params):
        if (mood := next(moods, "fine")) != "fine":
            return away(method, params) if mood == "away" else RUBBISH[mood]
        count = params["state"].get("count", 0)
        return {"state": {"count": count + 1}, "ops": [{"op": "text", "text": f"{count}{params['lines'][0]} "}]}

    wrapper = wrapper_with(call)
    for line in b"a", b"b", b"c":
        wrapper.feed([line])
        saved = msgspec.json.decode(msgspec.json.encode(wrapper.state), type=PluginState)
        wrapper = wrapper_with(call, wrapper.timeline, saved)
    while wrapper.is_stalled:
        try:
            wrapper.carry_on(call(*wrapper.next_call()))
        except NoAnswer:
            continue
    assert [item.text for item in wrapper.timeline.open_items().values()] == ["0a 1b 2c "]
    assert not wrapper.effects


def test_answers_and_steers_never_wait_for_the_server():
    wrapper = wrapper_with(away)
    with pytest.raises(InvalidAnswer, match="It is away"):
        wrapper.respond(f"{REQUEST}1", Answer(answers={"password": ("secret",)}))
    wrapper.steer(Prompt("steer", "turn left"))
    assert wrapper.state == PluginState()
    assert "It is away" in wrapper.timeline.state.steers.failed["steer"]


def test_a_steer_reaches_the_agent_with_its_images():
    def call(method, params):
        return answering({"op": "write", "line": f"{method} {params['text']} {params['images'][0]['data']}"})(0, 0)

    wrapper = wrapper_with(call)
    wrapper.steer(Prompt("steer", "look", (Image("image/png", b"abc"),)))
    assert [effect.line for effect in wrapper.effects] == [b"harness.steer look YWJj"]


def test_a_failure_ends_the_agent_only_before_it_is_ready():
    failure = {"op": "fail", "text": "No key.", "cause": "not_logged_in"}
    early, late = wrapper_with(answering(failure)), wrapper_with(answering({"op": "ready"}, {"op": "begin"}, failure))
    for wrapper in early, late:
        wrapper.feed([b"x" * (MAX_RECORD + 1), b"line"])
        assert wrapper.timeline.unsaved[1].code == "record_too_long"
        assert wrapper.timeline.state.failure.code == "not_logged_in"
    assert ([type(effect).__name__ for effect in early.effects], late.effects) == (["GiveUp"], [])
