import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wrappers.codex.rules import rules_in_file
from wrappers.rules import MAX_RULE, Rule, rule


@pytest.mark.parametrize(
    "text",
    [
        "Bash(git clone https://me:hunter2@example.org/a.git)",
        "Bash(curl -H 'Authorization: Basic hunter2' *)",
        'Bash(curl -H "X-Api-Key: hunter2")',
        """Bash(curl -d '{"password": "a hunter2"}')""",
        "Bash(AWS_SECRET_ACCESS_KEY=hunter2 aws s3 ls)",
        "Bash(aws configure set aws_secret_access_key hunter2)",
        "WebFetch(https://example.org/?access_token=hunter2&a=b)",
        "psql --password hunter2",
        "mysql -u root -phunter2",
        "curl -u me:hunter2",
        "deploy ghp_hunter2hunter2hunter2",
        "deploy 0123456789hunter2abcdefABCDEF",
    ],
)
def test_a_credential_is_taken_out(text):
    shown = rule("user", "allow", text).text
    assert "hunter2" not in shown and shown[:4] == text[:4]


@pytest.mark.parametrize("text", ["Bash(gh auth:*)", "Bash(mkdir -p out)", "Read(./secrets/**)", "read *.env"])
def test_an_ordinary_rule_is_whole(text):
    assert rule("user", "allow", text).text == text


def test_a_rules_file_says_what_it_cannot_show():
    source = b'prefix_rule(pattern=["git", ["push", "pull"]], decision="prompt")\nprefix_rule(pattern=[NAME])'
    plain, other = rules_in_file("user", "a.rules", source)
    assert plain == Rule("user", "ask", "git push|pull") and "a.rules has more" in other.text


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text())
def test_any_rules_file_can_be_listed(text):
    for source in (text, f"prefix_rule(pattern=[{text!r}])", f"prefix_rule(pattern={text})"):
        assert all(len(each.text) < 10 * MAX_RULE for each in rules_in_file("user", "a.rules", source.encode()))
