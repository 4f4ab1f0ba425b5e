"""The index, against a plain reading of what a match is."""

import unicodedata
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.search import finding
from actors.search.database import create, opened
from actors.search.finding import find
from actors.search.index import Heading, Index
from actors.search.passages import Passage, passages_of
from actors.search.shapes import Found, Wanted
from gateway.routes.search import merge
from wrappers.timeline.items import Answer, Question, Request, Tool

PIECES = [*"abAB_.-*\"'():^+> \n\t\0éÉß日本語かがｶ한국Ａ①😀", "e\u0301", "ｶﾞ", "NEAR", "OR", "ss", "\U000f0000"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
numbers = count()


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    create(folder := tmp_path_factory.mktemp("index"), "local")
    with opened(folder, "local") as database:
        yield Index(database)


def hold(index, texts, cwd="/work"):
    name = f"s{next(numbers)}"
    held = index.open(name, Heading(None, name, "claude", cwd, "", 0), None)
    index.replace(held, passages(texts), 0)
    return held


def passages(texts):
    return [Passage(id, "user", id, text) for id, text in enumerate(texts, 1)]


def hits(index, held, text, **filters):
    wanted = Wanted(text=text, session=held.heading.session, limit=200, **filters)
    return list(find(index.database, "local", wanted).hits.values())


def plainly(text):
    letters = unicodedata.normalize("NFKD", text.replace("\0", " ")).casefold()
    return unicodedata.normalize("NFC", "".join(each for each in letters if not "\u0300" <= each <= "\u036f"))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(texts, max_size=6), st.lists(texts, min_size=1, max_size=6), st.data())
def test_a_search_finds_what_a_plain_scan_finds(index, earlier, current, data):
    held = hold(index, earlier)
    index.replace(held, passages(current), 0)
    for source in (*earlier, *current):
        start = data.draw(st.integers(0, len(source)))
        query = source[start : start + data.draw(st.integers(1, 5))]
        terms = plainly(query).split()
        expected = {id for id, text in enumerate(current, 1) if terms and all(term in plainly(text) for term in terms)}
        found = hits(index, held, query)
        assert {hit.item for hit in found} == expected
        for hit in found:
            marked = " ".join(plainly(hit.snippet[start:end]) for start, end in hit.marks)
            assert any(term in marked for term in terms)
            assert not set(hit.snippet) & set("\0\n\t")


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("我们的数据库很大", "库", "库"),
        ("東京タワーへ行く", "東京", "東京"),
        ("ﾃﾞｰﾀﾍﾞｰｽ", "ベース", "ﾍﾞｰｽ"),
        ("데이터베이스를 고쳐", "베이스", "베이스"),
        ("Straße " * 40 + "Cafe\u0301 crème", "CAFÉ", "Cafe\u0301"),
        ("getUserName(user_id)", "username", "UserName"),
        ("see foo/bar.py: a.b()", "a.b()", "a.b()"),
        ("C and C++", "c++", "C++"),
        ("a - b -> std::c", "->", "->"),
        ('say "NEAR(a*"', '"near(a*', '"NEAR(a*'),
        ("\x1b[2Jred\u202e", "red", "red"),
        ("パン", "ハ", None),
        ("abc bcd", "abcd", None),
    ],
)
def test_words_of_every_script_and_code_are_marked(index, text, query, marked):
    found = hits(index, hold(index, [text]), query)
    assert [hit.snippet[start:end] for hit in found for start, end in hit.marks] == ([marked] if marked else [])
    assert all(hit.snippet.isprintable() for hit in found)


def test_filters_are_exact(index):
    held = hold(index, ["x", "x", "x"], cwd="/work/app")
    fitting = [{"folder": "/"}, {"folder": "/work/"}, {"folder": "/work/app"}, {"kind": "user"}, {"harness": "claude"}]
    assert [len(hits(index, held, "x", **each)) for each in fitting] == [3] * 5
    others = [{"folder": "/work/a"}, {"folder": "/work/app/src"}, {"kind": "tool"}, {"harness": "codex"}]
    assert not any(hits(index, held, "x", **each) for each in others)
    assert [hit.item for hit in hits(index, held, "x", since=2, until=3)] == [2]


def test_secret_answers_and_the_middle_of_long_output_are_left_out():
    questions = (Question("a", "Colour?"), Question("b", "Password?", secret=True))
    request = Request("Asks", questions=questions, answer=Answer(answers={"a": ("teal",), "b": ("hunter2",)}))
    tool = Tool("Bash", "make", text=f"first {'.' * 9_000} middle {'.' * 9_000} last \ud800")
    text = " ".join(passage.text for passage in passages_of([request, tool]))
    kept = [word for word in ("teal", "hunter2", "make", "first", "middle", "last ?") if word in text]
    assert kept == ["teal", "make", "first", "last ?"]


@pytest.mark.parametrize("seconds", [1, 0])
def test_pages_of_two_hosts_hold_each_hit_once(index, monkeypatch, seconds):
    """Both hosts have the same slots, more than one second holds, and perhaps time for only one candidate."""
    monkeypatch.setattr(finding, "SECONDS", seconds)
    held = hold(index, ["abcd", "abc bcd"] * 40)
    wanted, seen, slot, last = Wanted(text="abcd", session=held.heading.session, limit=7), [], 2**60, ""
    while slot:
        answers: dict[str, Found] = {
            host: find(index.database, host, wanted, int(slot) + (host < last)) for host in "ab"
        }
        page = merge(answers, [], 7)
        assert len(page.hits) <= 7
        seen += [(hit.item, hit.host) for hit in page.hits]
        slot, _, last = (page.next or "").partition(":")
    assert seen == [(item, host) for item in range(79, 0, -2) for host in "ba"]
