"""Browsers' cookies and scripts' tokens. Only their hashes are stored."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from actors import storage
from actors.clock import now
from bus.messages import Refusal
from gateway.shapes import Login, Token

LINK_SECONDS = 15 * 60
MAX_LINKS = 100
USE_PRECISION_MS = 60_000


class _Stored(msgspec.Struct):
    version: Literal[1]
    logins: dict[str, Login]


class Logins:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._links: dict[str, float] = {}
        stored = storage.load(path, _Stored)
        self._by_hash = stored.logins if stored else {}

    def __iter__(self) -> Iterator[Login]:
        return iter(self._by_hash.values())

    def use(self, secret: str) -> Login | None:
        """Find a secret's login, and note when it was used."""
        key, moment = _hash(secret), now()
        login = self._by_hash.get(key)
        if login and moment - (login.used or 0) > USE_PRECISION_MS:
            login = self._by_hash[key] = replace(login, used=moment)
            with suppress(OSError):  # a full disk must not lock the person out
                self._save(self._by_hash)
        return login

    def add(self, kind: Literal["browser", "token"], name: str) -> Token:
        token = Token(Login(secrets.token_hex(4), kind, name, now()), f"otr_{secrets.token_urlsafe(32)}")
        self._save({**self._by_hash, _hash(token.secret): token.login})
        return token

    def revoke(self, login_id: str) -> Login:
        revoked = next((login for login in self if login.id == login_id), None)
        if revoked is None:
            raise Refusal("not_found", f"There is no login {login_id!r}.")
        self._save({key: login for key, login in self._by_hash.items() if login is not revoked})
        return revoked

    def sign(self, login_id: str, text: str) -> str | None:
        """Make a signature that only this host can make, and only while the login lasts."""
        key = next((key for key, login in self._by_hash.items() if login.id == login_id), None)
        return key and hmac.new(key.encode(), text.encode(), "sha256").hexdigest()[:32]

    def new_code(self) -> str:
        """Return the secret of a one-time link. It lives in memory only."""
        code = secrets.token_urlsafe(24)
        self._links[_hash(code)] = time.time() + LINK_SECONDS
        if len(self._links) > MAX_LINKS:
            del self._links[next(iter(self._links))]
        return code

    def redeem(self, code: str, browser: str) -> Token | None:
        return self.add("browser", browser) if self._links.pop(_hash(code), 0) > time.time() else None

    def _save(self, logins: dict[str, Login]) -> None:
        storage.save(self._path, _Stored(1, logins))
        self._by_hash = logins


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
