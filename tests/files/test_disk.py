"""What the files actor does to a disk, without a host."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.files.paths import from_text, to_text
from actors.files.upload import Destination, Upload
from bus.messages import Refusal

PIECES = st.sampled_from([b"\xef", b"\xbf", b"\xbd", "\ufffd".encode(), b"e9", b"2f", b"\xe9", "語".encode()])


@given(st.lists(PIECES | st.binary(max_size=2)).map(b"".join))
def test_any_name_travels_as_unicode_and_comes_back(name):
    sent = to_text(os.fsdecode(name)).encode()
    assert os.fsencode(from_text(sent.decode())) == name


def test_an_escape_cannot_spell_a_separator():
    assert from_text("..\ufffd2fsecret") == "..\ufffd2fsecret"


def test_a_step_that_comes_twice_counts_once(tmp_path):
    upload = Upload(Destination(tmp_path / "file"), tmp_path / "notes" / "one")
    for offset, data in [(0, b"ab"), (0, b"ab"), (2, b"cd"), (0, b"ab")]:
        upload.write(offset, data)
    assert upload.finish() == upload.finish()
    assert (tmp_path / "file").read_bytes() == b"abcd"


@pytest.mark.parametrize(("offset", "data", "code"), [(1, b"a", "conflict"), (0, b"abcde", "too_large")])
def test_a_gap_or_an_excess_is_refused(tmp_path, offset, data, code):
    upload = Upload(Destination(tmp_path / "file", limit=4), tmp_path / "note")
    with pytest.raises(Refusal) as refused:
        upload.write(offset, data)
    assert refused.value.code == code
    upload.discard()
    assert not list(tmp_path.iterdir())
