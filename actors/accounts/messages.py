"""What the accounts actor is asked. Repeating any of these changes nothing."""

from actors.accounts.choice import Member
from actors.accounts.shapes import Account, AccountName, HostAccounts, Pool
from bus.messages import Ask, Secret

ACCOUNTS = "accounts"


class ListAccounts(Ask[HostAccounts], frozen=True):
    pass


class ChooseAccount(Ask[Member], frozen=True):
    """The account that a new session would take for this account or pool. Refused if it could not start."""

    harness: str
    name: str


class PutAccount(Ask[Account], frozen=True):
    """Adds an account, or replaces its key. One without a key is a login."""

    harness: str
    name: AccountName
    key: Secret[str] | None
    provider: str | None


class PutPool(Ask[Pool], frozen=True):
    pool: Pool


class RemoveAccount(Ask[None], frozen=True):
    """Of an account or a pool."""

    harness: str
    name: AccountName
