"""JSON with comments and trailing commas, as agents allow in their configuration."""

import json
import re
from typing import Any

_STRING = r'("(?:[^"\\]|\\.)*"?)'  # the end is optional here and below, or a torn file would take quadratic time
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")


def parse_jsonc(text: str) -> Any:
    return json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))
