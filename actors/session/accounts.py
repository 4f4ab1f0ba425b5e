"""The account under which a session's agent runs. Only the person, or a pool that may move it, changes that."""

from actors.accounts.choice import Member, best, listed, reachable
from actors.accounts.members import choose_member, read_members
from actors.accounts.shapes import Pool
from actors.machine import Machine
from actors.session.conversation import Conversation
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.accounts import DEFAULT_ACCOUNT, Credential, under
from wrappers.harness import Harness
from wrappers.timeline.items import Notice


class SessionAccount:
    def __init__(self, actor: Actor, machine: Machine, conversation: Conversation) -> None:
        self._actor, self._machine, self._store = actor, machine, machine.accounts
        self._record, self._timeline = conversation.record, conversation.timeline

    def choose(self, name: str) -> None:
        """Take an account, or the best of a pool, for the next run."""
        chosen, members = choose_member(self._actor, self._store, self._harness(), name)
        self._record.requested_account, self._record.account = name, chosen.name
        self._record.logging_in = False
        if chosen.name != name:
            self._tell_of_pool(name, chosen, members)
        elif self._timeline.state.account not in (None, name):
            self._timeline.add(Notice("account_changed", f"The session goes on under the account {name}."))

    def choose_to_log_in(self, name: str) -> None:
        self._record.requested_account, self._record.account, self._record.logging_in = name, name, True

    def check(self) -> Credential | None:
        """Refuse unless the next agent can start under its account."""
        return self._store.credential(
            self._harness(), self._record.account, self._record.cwd, logging_in=self._logs_in()
        )

    def is_outdated(self) -> bool:
        """Whether the living agent has another account than the next is to have."""
        return (self._timeline.state.account or DEFAULT_ACCOUNT) != self._record.account

    def begin_run(self) -> Harness:
        """Describe the harness for a process that has yet to start."""
        harness, credential = self._harness(), self.check()
        self._record.logging_in = self._logs_in()
        self._timeline.state.account = self._record.account
        if credential is None:
            return harness
        return under(harness, self._store.isolation(harness), credential, logging_in=self._logs_in())

    # When the quota is spent

    def move_if_blocked(self) -> bool:
        """Take another account of the pool, if the person has allowed that, and return whether one was open."""
        current = self._record.account
        _, allowed = self._members()
        chosen = best(allowed)
        if not (chosen and chosen.is_open) or any(each.name == current and each.is_open for each in allowed):
            return False
        self._record.account = chosen.name
        text = f"The account {current} has no quota left, so this conversation moves to {chosen.name}."
        self._timeline.add(Notice("account_moved", text, f"The pool {self._record.requested_account} allows that."))
        return True

    def tell_of_block(self, resets_at: int | None) -> int | None:
        """Say how the pool stands. Return the earliest reset that would help, given that of the present account."""
        members, allowed = self._members()
        if not members:
            return resets_at
        pool = self._record.requested_account
        text, hint = f"Every account of the pool {pool} is blocked.", ""
        if any(each.is_open for each in members):
            text = f"The pool {pool} does not let this conversation move to an account that has room."
            hint = "You can change the session's account yourself."
        self._timeline.add(Notice("pool_blocked", f"{text}\n{listed(members)}", hint, "warning"))
        resets = (each.quota.blocked_until for each in allowed if not each.problem)
        return min(filter(None, (resets_at, *resets)), default=None)

    def _members(self) -> tuple[list[Member], list[Member]]:
        """Those of the session's pool, if it has one, and those among them to which it may move."""
        record = self._record
        try:
            harness = self._harness()
            pool = record.requested_account and self._store.find(harness, record.requested_account)
            if not isinstance(pool, Pool):
                return [], []
            current, *members = read_members(self._actor, self._store, harness, (record.account, *pool.accounts))
        except Refusal:  # the pool or the harness is gone, and the session keeps its account
            return [], []
        return members, reachable(pool, members, current)

    def _tell_of_pool(self, pool: str, chosen: Member, members: list[Member]) -> None:
        if chosen.is_open:
            notice = Notice("account_chosen", f"Took {chosen.name} from the pool {pool}.\n{listed(members)}")
        else:
            text = f"Every account of the pool {pool} is blocked. Took {chosen.name}.\n{listed(members)}"
            notice = Notice("pool_blocked", text, level="warning")
        self._timeline.add(notice)

    def _logs_in(self) -> bool:
        return self._record.logging_in and self._record.mode == "terminal"

    def _harness(self) -> Harness:
        return self._machine.harness(self._record.harness)
