import json
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from wrappers import store_records
from wrappers.store_records import CUT, abridged, decoded

STRINGS = st.lists(st.text('a"\\\né🚀', max_size=120), max_size=5)


@settings(max_examples=200)
@given(strings=STRINGS, block=st.integers(16, 40), ascii=st.booleans())
def test_abridging_keeps_short_strings_whole_and_the_start_of_long_ones(tmp_path_factory, strings, block, ascii):
    path = tmp_path_factory.getbasetemp() / "line"
    size = path.write_bytes(json.dumps(strings, ensure_ascii=ascii).encode() + b"\n")
    with patch.multiple(store_records, BLOCK=block, MAX_STRING=60), path.open("rb") as file:
        kept = decoded(abridged(file, 0, size), list[str])
    for string, short in zip(strings, kept, strict=True):
        assert string.startswith(short.removesuffix(CUT.decode()).rstrip("\ufffd"))
        assert short == string or (len(json.dumps(string)) > 60 and short.endswith(CUT.decode()))
        assert len(short) < 60 + 2 * block + len(CUT)
