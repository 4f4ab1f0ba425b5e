from pathlib import Path

from wrappers.capability_table import REGENERATE, page


def test_the_table_in_the_docs_is_current():
    written = (Path(__file__).parents[2] / "docs" / "capabilities.md").read_text()
    assert written == page(), f"The capability table is stale. Run: .venv/bin/{REGENERATE}"
