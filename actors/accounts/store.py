"""Reads a host's accounts. Any actor may; only the accounts actor changes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct

from actors.accounts.shapes import Account, Pool
from actors.storage import load
from bus.messages import Refusal
from wrappers.accounts import DEFAULT_ACCOUNT, Credential, Isolation
from wrappers.harness import Harness


class Register(Struct):
    format: Literal[1] = 1
    accounts: list[Account] = []
    pools: list[Pool] = []

    def named(self, harness: str, name: str) -> Account | Pool | None:
        known: list[Account | Pool] = [Account(harness, DEFAULT_ACCOUNT, "default"), *self.accounts, *self.pools]
        return next((each for each in known if (each.harness, each.name) == (harness, name)), None)


class AccountStore:
    """``file`` lists them. ``folders`` holds the secrets, and stays out of backups."""

    def __init__(self, file: Path, folders: Path, environment: Mapping[str, str]) -> None:
        self.file, self.folders, self._environment = file, folders, environment

    def register(self) -> Register:
        try:
            return load(self.file, Register) or Register()
        except OSError as error:
            raise Refusal("storage", f"The accounts could not be read: {error}") from None

    def find(self, harness: Harness, name: str) -> Account | Pool:
        if found := self.register().named(harness.id, name):
            return found
        raise Refusal(
            "no_account", f"This host has no account or pool {name} for {harness.name}. Add it, or choose another."
        )

    def isolation(self, harness: Harness) -> Isolation:
        from pkgutil import resolve_name

        if not harness.accounts:
            raise Refusal("unsupported", f"{harness.name} has no accounts but its own.")
        isolation: Isolation = resolve_name(harness.accounts)(self._environment)
        return isolation

    def key_file(self, account: Account) -> Path:
        return self.folder(account) / "key"

    def folder(self, account: Account) -> Path:
        return self.folders / account.harness / account.name

    def credential(
        self, harness: Harness, name: str, cwd: str | None = None, *, logging_in: bool = False
    ) -> Credential | None:
        """Refuse unless an agent could start under the account. The default has no credential of ours."""
        if name == DEFAULT_ACCOUNT:
            return None
        account, isolation = self.find(harness, name), self.isolation(harness)
        if isinstance(account, Pool):
            raise Refusal("no_account", f"{name} is now a pool. Choose the session's account again.")
        if obstacle := isolation.obstacle(login=account.kind == "login", cwd=cwd):
            raise Refusal("unsupported", obstacle)
        if account.kind == "key":
            return Credential(self.folder(account), self.key_file(account), self._key(account), account.provider)
        if not (logging_in or isolation.is_logged_in(self.folder(account))):
            raise Refusal(
                "not_logged_in", f"The account {name} is not logged in: `outrider account login {harness.id} {name}`."
            )
        return Credential(self.folder(account), provider=account.provider)

    def problem(self, harness: Harness, name: str) -> str | None:
        try:
            self.credential(harness, name)
        except Refusal as refusal:
            return refusal.reason
        return None

    def _key(self, account: Account) -> str:
        try:
            return self.key_file(account).read_text()
        except OSError:
            again = f"outrider account add {account.harness} {account.name}"
            raise Refusal("no_account", f"The key of the account {account.name} is gone: `{again}`.") from None
