import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.plugins.tools import CallHubTool
from actors.plugins.values import MAX_NESTING, portable
from actors.relay import Relay
from bus.codec import Envelope, decode, encode
from bus.messages import Refusal


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.none() | st.text() | st.floats(allow_nan=False) | st.integers(-(2**65), 2**65), st.integers(0, 40))
def test_what_is_let_through_crosses_the_relay_unchanged(leaf, depth):
    value = leaf
    for _ in range(depth):
        value = {"in": value}
    try:
        portable(value, 1 << 20)
    except Refusal:
        assert depth > MAX_NESTING or not -(2**64) <= leaf < 2**64
    else:
        relayed = Relay("hub/gateway", "CallHubTool", msgspec.to_builtins(CallHubTool("a", "s", "t", {"x": value})))
        assert decode(encode(Envelope("a/b", "c/d", relayed))).message.body["arguments"] == {"x": value}
