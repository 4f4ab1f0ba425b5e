import re
from contextlib import suppress

import cbor2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bus.codec import BadFrame, Envelope, decode, encode
from bus.messages import Message


class Parcel(Message, frozen=True):
    text: str
    data: bytes
    numbers: tuple[int, ...]


parcels = st.builds(Parcel, st.text(), st.binary(), st.lists(st.integers(-(2**63), 2**63 - 1)).map(tuple))
envelopes = st.builds(Envelope, st.text(), st.text(), parcels, st.integers(0, 2**62), st.floats(0, 1e6))


def frame(body, kind="Parcel"):
    return cbor2.dumps(["a/b", "a/c", 0, 0.0, kind, body])


@given(envelopes)
def test_an_envelope_comes_back_equal(envelope):
    assert decode(encode(envelope)) == envelope


@given(envelopes, st.integers(min_value=0), st.binary(min_size=1, max_size=4))
def test_a_damaged_frame_is_refused_or_well_typed(envelope, place, noise):
    sound = encode(envelope)
    place %= len(sound)
    with suppress(BadFrame):
        assert isinstance(decode(sound[:place] + noise + sound[place + 1 :]).message, Message)


@pytest.mark.parametrize("value", [re.compile("a+"), 2**80, {1}, cbor2.CBORTag(28, []), cbor2.CBORTag(9999, 1)])
def test_every_tag_is_refused(value):
    with pytest.raises(BadFrame, match="not allowed"):
        decode(frame({"result": value}, "Reply"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (frame({}, "Nonsense"), "Nonsense"),
        (frame({"text": 1, "data": b"", "numbers": []}), "text"),
        (b"\x81" * 1000 + b"\x00", "depth"),
        (b"\x5b" + b"\x7f" * 8, "premature end"),
    ],
)
def test_a_bad_frame_names_its_fault(data, cause):
    with pytest.raises(BadFrame, match=cause):
        decode(data)
