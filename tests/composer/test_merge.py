import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.drafts.merge import merge, merge_text
from actors.drafts.messages import DraftContent
from wrappers.prompt import Attachment

GAPS = st.sampled_from([" ", "\n", ", "])


@st.composite
def two_edits(draw):
    """A text, and two edits of it that each drop some words and add some. No word occurs twice."""
    base = [f"old{number}{draw(GAPS)}" for number in range(draw(st.integers(0, 8)))]

    def edit(side):
        words = [word for word in base if draw(st.integers(0, 3))]
        for number in range(draw(st.integers(0, 4))):
            words.insert(draw(st.integers(0, len(words))), f"{side}{number}{draw(GAPS)}")
        return "".join(words).rstrip() if draw(st.booleans()) else "".join(words)

    return "".join(base), edit("left"), edit("right")


def words(text):
    return re.findall(r"\w+", text)


@given(two_edits())
def test_no_word_is_lost_doubled_or_moved(texts):
    base, left, right = map(words, texts)
    merged = words(merge_text(*texts))
    wanted = {word for word in left + right if word not in base or (word in left and word in right)}
    assert wanted <= set(merged) <= set(left + right)
    for side in (left, right):
        added = [word for word in side if word not in base]
        assert [word for word in merged if word in added] == added


@given(st.text(), st.text())
def test_an_edit_without_a_rival_is_taken_exactly(base, edited):
    assert merge_text(base, base, edited) == merge_text(base, edited, base) == edited


@given(st.text("ab \n日本"), st.text("ab \n日本"))
def test_sending_leaves_what_another_device_added(sent, added):
    assert merge_text(sent, f"{sent} {added}x", "") == f" {added}x"


@pytest.mark.parametrize(
    ("base", "stored", "edited", "merged"),
    [
        ("", "from the phone", "from the laptop", "from the phone\nfrom the laptop"),
        ("fix the bug", "please fix the bug", "fix the bug today", "please fix the bug today"),
        ("a b c", "x y z", "p q r", "x y z\np q r"),
        ("one", "one\ntwo", "one and more", "one and more\ntwo"),
        ("was sent", "", "was sent, and more", ", and more"),
        ("直して", "今すぐ直して", "直してください", "今すぐ直してください"),
    ],
)
def test_how_texts_are_joined(base, stored, edited, merged):
    assert merge_text(base, stored, edited) == merged


def test_a_text_too_long_to_compare_keeps_every_edit():
    base = " ".join(f"w{number}" for number in range(40_000))
    assert {"first", "last", "other"} <= set(words(merge_text(base, f"first {base} last", f"{base} other")))


def test_attachments_are_added_and_removed_by_either_side():
    def content(ids):
        return DraftContent("", tuple(Attachment(each, "host", each, 1, each, None) for each in ids))

    assert merge(content("abc"), content("bcd"), content("ace")) == content("cde")
