"""Permission rules, as they are shown. A wrapper picks out only rules, and ``rule`` takes credentials out of them."""

import re
from typing import Literal

from msgspec import Struct, convert

from wrappers.timeline.timeline import REDACTED

MAX_RULE = 1_000
Action = Literal["allow", "ask", "deny", "setting"]

_VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s"'&)]+)"""
_NAME = r"(?:token|secret|passw(?:or)?d|passphrase|pwd|key|credential|auth|signature|_pass|\bpass|\bsig)[\w-]{0,40}"
# Each match is a lead-in, which is kept, and then the credential.
_CREDENTIALS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(://)[^\s/]+(?=@)",
        r"((?:authorization|cookie)\\?[\"']?\s*:\s*)[^\"'\n)]+",
        rf"(\bbearer\s+){_VALUE}",
        rf"({_NAME}\\?[\"']?\s*[=:]\s*)(?!\*){_VALUE}",
        rf"(--[\w-]{{0,40}}(?:{_NAME}|pass)\s+|_(?:key|token|password|secret)\s+)(?![*-]){_VALUE}",
        r"((?:\s-u|--user)[\s=]*[\"']?[^\s:]+:)(?!\*)[^\s\"')]+",
        rf"(\b(?:mysql\w*|mariadb|sshpass|login|redis-cli)\b.*?\s-[pa]\s*)(?!\*){_VALUE}",
        r"()\b(?:(?:[sr]k|gh[pousr]|github_pat|glpat|xox[a-z]|npm|hf)[-_]|AKIA|AIza|eyJ)[\w.-]{12,}",
        r"()\b(?=[a-z_+]*\d)(?=[\d_+]*[a-z])[\w+]{24,}=*",
    )
)


class Rule(Struct, frozen=True):
    """``layer`` is where it comes from. A ``setting`` shapes what the agent may do, without naming a call."""

    layer: str
    action: Action
    text: str


def rule(layer: str, action: str, text: str) -> Rule:
    text = text if len(text) <= MAX_RULE else text[:MAX_RULE] + "…"
    for credential in _CREDENTIALS:
        text = credential.sub(rf"\1{REDACTED}", text)
    return convert({"layer": layer, "action": action, "text": text}, Rule)
