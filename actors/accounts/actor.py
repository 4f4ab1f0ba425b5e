"""The accounts actor: the one writer of a host's accounts, pools and keys."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from actors.accounts.choice import Member
from actors.accounts.members import choose_member
from actors.accounts.messages import ChooseAccount, ListAccounts, PutAccount, PutPool, RemoveAccount
from actors.accounts.shapes import Account, AccountKinds, HostAccounts, Pool
from actors.accounts.store import Register
from actors.machine import Machine
from actors.storage import save, write
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell
from wrappers.accounts import DEFAULT_ACCOUNT
from wrappers.harness import Harness

KEY = re.compile(r"[!#-\[\]-~]{8,4096}")
"""A shorter one could occur by chance in the agent's output, which redacting it would break."""


class AccountsActor(Actor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._machine, self._store = machine, machine.accounts

    @handler
    def list_accounts(self, message: ListAccounts) -> HostAccounts:
        register = self._store.register()
        harnesses = [harness for harness in self._machine.harnesses.values() if harness.accounts]
        accounts = []
        for harness in harnesses:
            accounts.append(Account(harness.id, DEFAULT_ACCOUNT, "default"))
            accounts += [self._shown(harness, each) for each in register.accounts if each.harness == harness.id]
        return HostAccounts(accounts, register.pools, [self._kinds(harness) for harness in harnesses])

    @handler
    def choose_account(self, message: ChooseAccount) -> Member:
        return choose_member(self, self._store, self._machine.harness(message.harness), message.name)[0]

    @handler
    def put_account(self, message: PutAccount) -> Account:
        harness, key = self._machine.harness(message.harness), message.key
        with self._changing() as register:
            known = register.named(harness.id, message.name)
            provider = message.provider or (known.provider if isinstance(known, Account) else None)
            account = Account(harness.id, message.name, "login" if key is None else "key", provider)
            if known not in (None, account):
                raise _taken(harness, message.name)
            self._check(harness, account, key)
            self._store.folders.mkdir(mode=0o700, exist_ok=True)
            self._store.folder(account).mkdir(mode=0o700, parents=True, exist_ok=True)
            if key:
                write(self._store.key_file(account), key.encode())
            if not known:
                register.accounts.append(account)
        return self._shown(harness, account)

    @handler
    def put_pool(self, message: PutPool) -> Pool:
        pool, harness = message.pool, self._machine.harness(message.pool.harness)
        self._store.isolation(harness)
        if len(set(pool.accounts)) < len(pool.accounts):
            raise Refusal("bad_request", "A pool holds each account once.")
        if pool.to_metered and not pool.move:
            raise Refusal("bad_request", "Moving to a metered key needs moving to be on.")
        for name in pool.accounts:
            if isinstance(self._store.find(harness, name), Pool):
                raise Refusal("bad_request", f"{name} is a pool, and a pool holds only accounts.")
        with self._changing() as register:
            known = register.named(pool.harness, pool.name)
            if isinstance(known, Account):
                raise _taken(harness, pool.name)
            register.pools = [pool if each is known else each for each in register.pools] + [pool] * (not known)
        return pool

    @handler
    def remove_account(self, message: RemoveAccount) -> None:
        if message.name == DEFAULT_ACCOUNT:
            raise Refusal("bad_request", "The default account is the agent's own, and cannot be removed.")
        with self._changing() as register:
            known = register.named(message.harness, message.name)
            pools = [pool for pool in register.pools if pool.harness == message.harness]
            if holders := [pool.name for pool in pools if message.name in pool.accounts]:
                raise Refusal("in_use", f"Take {message.name} out of the pool {', '.join(holders)} first.")
            if isinstance(known, Account):
                _delete_files(self._store.folder(known))
                register.accounts.remove(known)
            elif known:
                register.pools.remove(known)

    def _check(self, harness: Harness, account: Account, key: str | None) -> None:
        isolation = self._store.isolation(harness)
        if obstacle := isolation.obstacle(login=key is None):
            raise Refusal("unsupported", obstacle)
        if isolation.needs_provider != bool(account.provider):
            wants = "needs its provider, such as anthropic" if isolation.needs_provider else "takes no provider"
            raise Refusal("bad_request", f"An account of {harness.name} {wants}.")
        if key is not None and not KEY.fullmatch(key):
            raise Refusal("bad_request", "A key has 8 to 4,096 ASCII characters, with no space, quote or backslash.")

    def _shown(self, harness: Harness, account: Account) -> Account:
        return replace(account, problem=self._store.problem(harness, account.name))

    def _kinds(self, harness: Harness) -> AccountKinds:
        way = self._store.isolation(harness)
        return AccountKinds(harness.id, way.needs_provider, way.obstacle(login=False), way.obstacle(login=True))

    @contextmanager
    def _changing(self) -> Iterator[Register]:
        register = self._store.register()
        try:
            yield register
            save(self._store.file, register)
        except OSError as error:
            raise Refusal("storage", f"The accounts could not be saved: {error.strerror}.") from None


def _taken(harness: Harness, name: str) -> Refusal:
    return Refusal("conflict", f"{harness.name} has another kind of account, or a pool, called {name}.")


def _delete_files(folder: Path) -> None:
    """The links stay, since an agent's index may name a shared transcript by a path through one."""
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink():
                path.unlink()
