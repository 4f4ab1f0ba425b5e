import pytest

from gateway.config import Config, OwnHarness, load_config
from gateway.home import StartupError

GOOD = 'name = "büro"\nlisten = "[::1]:80"\n\n[harnesses.mine]\ncommand = ["mine", "--acp"]\n'


def load(tmp_path, content):
    (tmp_path / "config.toml").write_bytes(content)
    return load_config(tmp_path / "config.toml")


@pytest.mark.parametrize("saved", [GOOD, "\ufeff" + GOOD, GOOD.replace("\n", "\r\n"), GOOD.strip()])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    expected = Config(name="büro", listen="[::1]:80", harnesses={"mine": OwnHarness(["mine", "--acp"])})
    assert load(tmp_path, saved.encode()) == expected


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b'\n\nname = "a\n', 3, "Illegal character"),
        (b'\nname = "a', 2, "Unterminated"),
        (b'# lisen = 1\nlisen = "80"', 2, "lisen: there is no such setting"),
        (b"\nname = 5", 2, "Expected `str"),
        (b'\nlisten = "nowhere"', 2, "not an address"),
        (b'\nname = "a/b"', 2, "cannot name a host"),
        (b'\nurl = "example.org"', 2, "not a URL"),
        (b'\nurl = "https://example.org/a b"', 2, "may hold only"),
        (b'\nurl = "https://example.org/a/../b"', 2, "may hold only"),
        (b'\nurl = "https://example.org/api/outrider"', 2, "choose another"),
        (
            b'[harnesses.a]\ncommand = ["a"]\n[harnesses.b]\ncommand = "b --acp"',
            4,
            "harnesses.b.command: Expected `array`",
        ),
        (b'\n[harnesses.a]\nname = "A"', 2, "missing required field `command`"),
        (b'\n[harnesses."A b"]\ncommand = ["a"]', 2, "an id has"),
        (b'\n[harnesses.claude]\ncommand = ["a"]', 2, "built in"),
        (b'\nname = "b\xfcro"', 2, "not UTF-8"),
    ],
)
def test_a_mistake_names_its_line_and_its_cause(tmp_path, content, line, cause):
    with pytest.raises(StartupError, match=rf"line {line}\b") as caught:
        load(tmp_path, content)
    assert cause in str(caught.value)
