import subprocess
import sys

from tests.api_fuzz.sandbox import confined, openings


def test_the_fuzzer_tells_its_sandbox_from_the_machine(tmp_path):
    (tmp_path / "ours").touch()
    inside = (
        f"import os, tests.api_fuzz.sandbox as s; print(s.openings(), os.path.exists({str(tmp_path / 'ours')!r}),"
        "os.access(s.TREE, os.W_OK), os.access('/', os.W_OK))"
    )
    assert subprocess.check_output(confined(sys.executable, "-c", inside), text=True) == "[] False False False\n"
    assert any(opening.startswith("the writable") for opening in openings())
