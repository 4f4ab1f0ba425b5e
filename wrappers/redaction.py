"""Takes credentials out of what is shown or written down. It hides too much rather than too little."""

import os
import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from wrappers.timeline.timeline import REDACTED

MIN_SECRET = 6
MAX_LINE = 4_000
"""The rest of a line is dropped, since some patterns take quadratic time."""

_VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s"'&)]+)"""
_NAME = r"(?:token|secret|passw(?:or)?d|passphrase|pwd|key|credential|auth|signature|_pass|\bpass|\bsig)[\w-]{0,40}"
# Each match is a lead-in, which is kept, and then the credential.
_CREDENTIALS = (
    r"()-----BEGIN [A-Z ]*PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]*-----|\Z)",
    r"(/login\?code=)[\w-]+",
    r"()\botr[_1][\w-]{20,}",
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


def redact(text: str) -> str:
    for credential in _CREDENTIALS:
        text = re.sub(credential, rf"\1{REDACTED}", text, flags=re.IGNORECASE)
    return text


@lru_cache(1_024)
def _names_secret(name: str) -> bool:
    return bool(re.search(_NAME, name, re.IGNORECASE))


class Redactor:
    """Also knows the secrets of an environment, and so finds them where nothing marks them."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._text_of_data = lru_cache(1_024)(self.text)  # keys and most values come again and again

    @cached_property
    def _secrets(self) -> list[str]:
        """The longest first, in case it holds another. PWD and SSH_AUTH_SOCK only sound secret."""
        named = (value for name, value in self._environment.items() if _names_secret(name))
        in_urls = re.findall(r"://[^\s/:]*:([^\s/]+)@", " ".join(self._environment.values()))
        secrets = (value for value in (*named, *in_urls) if len(value) >= MIN_SECRET and not os.path.exists(value))
        return sorted(secrets, key=len, reverse=True)

    def text(self, text: str, limit: int | None = None) -> str:
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        text = "\n".join(_clipped(line, MAX_LINE) for line in _clipped(text, limit).split("\n"))
        return redact(text.encode(errors="replace").decode())

    def data(self, value: Any, name: str = "") -> Any:
        """Redact decoded JSON or TOML. ``name`` is the key of the value, or the option before it."""
        if isinstance(value, dict):
            return {self._text_of_data(key): self.data(each, key) for key, each in value.items()}
        if isinstance(value, list):
            options = [each if isinstance(each, str) and re.fullmatch(r"-[\w-]+", each) else name for each in value]
            return [self.data(each, before) for each, before in zip(value, [name, *options], strict=False)]
        if isinstance(value, str):
            return REDACTED if value and _names_secret(name) else self._text_of_data(value)
        return value


def _clipped(text: str, limit: int | None) -> str:
    return text if limit is None or len(text) <= limit else text[:limit] + "…"
