import io
from itertools import accumulate
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from wrappers import store_files
from wrappers.store_files import lines_backwards, lines_forwards


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.integers(0, 30), max_size=8), st.integers(0, 30), st.integers(0, 200))
def test_both_directions_give_the_whole_lines_that_are_not_too_long(lengths, torn, place):
    lines = [b"x" * length + b"\n" for length in lengths]
    file = io.BytesIO(b"".join(lines) + b"y" * torn)
    kept = [(at, line) for at, line in zip(accumulate(map(len, lines), initial=0), lines) if len(line) <= 20]  # noqa: B905
    with patch.multiple(store_files, BLOCK=7, MAX_LINE=20):
        assert list(lines_forwards(file, place)) == [(at, line) for at, line in kept if at >= place]
        assert list(lines_backwards(file, place))[::-1] == [(at, line) for at, line in kept if at + len(line) <= place]
        assert list(lines_backwards(file))[::-1] == kept
