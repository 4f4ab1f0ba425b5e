from hypothesis import given
from hypothesis import strategies as st

from wrappers.terminal import scrollback
from wrappers.terminal.escapes import Modes, without_queries

QUERIES = [b"\x1b[6n", b"\x1b[c", b"\x1b[>0q", b"\x1b[?u", b"\x1b[?2026$p", b"\x1b]11;?\x07", b"\x1b]4;1;?\x1b\\"]
QUERIES += [b"\x1bP+q544e\x1b\\", b"\x1b]52;c;aGk=\x07", b"\x1b[14t"]
DRAWING = [b"text", "終".encode(), b"\r\n", b"\x1b[31m", b"\x1b[2J", b"\x1b[u", b"\x1b]0;why?\x07", b"\x1b(B"]
SETTINGS = [b"\x1b[?%b%b" % (modes, way) for modes in (b"25", b"1049", b"47", b"1000;1006") for way in (b"h", b"l")]
SETTINGS += [b"\x1b[>1u", b"\x1b[<u", b"\x1b[>4;2m", b"\x1b[>4m", b"\x1b=", b"\x1b>", b"\x1bc"]
sequences = st.lists(st.sampled_from(QUERIES + DRAWING + SETTINGS), max_size=30)


def modes_after(output):
    modes = Modes()
    modes.follow(output)
    return modes


@given(sequences)
def test_only_queries_are_dropped(parts):
    assert without_queries(b"".join(parts)) == b"".join(part for part in parts if part not in QUERIES)


@given(sequences)
def test_modes_can_be_left(parts):
    output = b"".join(parts)
    assert modes_after(output + modes_after(output).leave()).enter() == b""


@given(sequences, st.integers(1, 9))
def test_any_segment_is_a_place_to_start_however_the_output_was_cut(tmp_path_factory, monkeypatch, parts, step):
    monkeypatch.setattr(scrollback, "SEGMENT", 16)
    monkeypatch.setattr(scrollback, "SEGMENTS", 3)
    folder, output = tmp_path_factory.mktemp("scrollback"), b"".join(parts)
    writer = scrollback.ScrollbackWriter(folder)
    for start in range(0, len(output), step):
        writer.write(output[start : start + step])
    kept = scrollback.segments(folder)
    assert len(kept) <= 3
    for start, end in zip(kept, [*kept[1:], len(output)], strict=True):
        assert scrollback.read_segment(folder, start, start) == (modes_after(output[:start]).enter(), output[start:end])
