"""The tool ``docs``."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from bus.messages import Refusal
from gateway.tools.registry import Call, tool

IN_WHEEL, IN_CHECKOUT = Path(__file__).with_name("manual"), Path(__file__).parents[2] / "docs"
PART = 20_000


class Reading(Struct, forbid_unknown_fields=True):
    page: str | None = None
    offset: Annotated[int, Meta(ge=0)] = 0


@tool("docs", "Outrider's manual")
async def docs(call: Call, arguments: Reading) -> str:
    """List the pages of Outrider's manual, or read one. A long page comes in parts, and says where the next starts."""
    folder = IN_WHEEL if IN_WHEEL.is_dir() else IN_CHECKOUT
    pages = {str(file.relative_to(folder).with_suffix("")): file for file in sorted(folder.rglob("*.md"))}
    if arguments.page is None:
        return "\n".join(f"{name}: {_heading(file)}" for name, file in pages.items())
    if (file := pages.get(arguments.page.removesuffix(".md"))) is None:
        raise Refusal("not_found", f"There is no such page. There are: {', '.join(pages)}.")
    text, end = file.read_text("utf-8"), arguments.offset + PART
    return text[arguments.offset : end] + (f"\n[The page goes on at offset {end}.]" if end < len(text) else "")


def _heading(page: Path) -> str:
    with page.open(encoding="utf-8") as file:
        return file.readline().strip("# \n")
