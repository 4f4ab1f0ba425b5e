import json

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gateway.export import markdown
from wrappers.timeline.items import Answer, Assistant, Question, Request, Tool, User

PIECES = ["```", "````", "~~~", "\n", "\r", "# ", "> ", "    ", "<script>", "<!--", "![a](b)", "x", "\x1b", "\\", "---"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join))
def test_no_text_reaches_beyond_its_own_block(text):
    items = [User(text, "id"), Assistant(text, "done"), Tool(text, text, text=text, status="done"), User("end", "id")]
    document = "".join(map(markdown, items))
    tokens = MarkdownIt().parse(document)
    outermost = [token.tag for token in tokens if token.level == 0 and token.nesting >= 0]
    assert outermost[3] in ("blockquote", "code")
    assert outermost[:3] + outermost[4:] == ["h2", "code", "h3", "h3", "code", "code", "h2", "code"]
    kinds = {each.type for token in tokens for each in (token, *(token.children or ()))}
    assert not kinds & {"html_block", "html_inline", "image"}
    assert "\x1b" not in document


def test_a_secret_answer_is_left_out():
    request = Request(
        "Asks", questions=(Question("a", "Key?", secret=True),), answer=Answer(answers={"a": ("hunter2",)})
    )
    assert "Key?" in markdown(request)
    assert "hunter2" not in markdown(request)


def test_a_long_session_is_exported_whole(stand_in_host, tmp_path):
    host = stand_in_host
    session = host.run("claude", "records 1100 0 40")
    host.wait(session)
    host.cli("export", session, "-o", file := tmp_path / "all.json")
    document = json.loads(file.read_text())
    assert (document["session"]["id"], document["items"]) == (session, host.items(session))
    assert host.api.get(f"/sessions/{session}/export").text.count("\n### Answer\n") == 1100
    assert "No such file" in host.cli("export", session, "-o", tmp_path / "no" / "file", status=1).stderr
    host.cli("export", "nothing", "-o", file, status=1)
    assert json.loads(file.read_text()) == document
