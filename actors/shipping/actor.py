"""The shipping actor. Each session has its own, apart from the session's, so a slow hook or push holds up nothing."""

from collections.abc import Callable

from actors.git import Git
from actors.session.messages import session_address
from actors.shipping.messages import Checkout, Commit, Merge, NoteGitEvents, Push, ReadCheckout
from actors.shipping.repository import Repository
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell
from wrappers.timeline.items import GitEvent

REMEMBERED_SECONDS = 60.0


class ShippingActor(Actor):
    def __init__(self, cell: Cell, git: Git) -> None:
        super().__init__(cell)
        self._git = git
        self._outcomes: dict[int, list[GitEvent] | Refusal] = {}

    def handled(self) -> None:
        if not self._outcomes and not self.mailbox:
            self.stop()

    @handler
    def read_checkout(self, message: ReadCheckout) -> Checkout:
        tree = message.worktree
        merge_into = Repository(self._git, tree.repository).branch if tree else None
        return Repository(self._git, message.cwd).describe(merge_into)

    @handler
    def commit(self, message: Commit) -> list[GitEvent]:
        return self._once(lambda: self._note(Repository(self._git, message.cwd).commit(message.message, message.files)))

    @handler
    def merge(self, message: Merge) -> list[GitEvent]:
        def work() -> list[GitEvent]:
            tree = message.worktree
            branch = tree.branch if tree.removed else Repository(self._git, tree.path).named_branch()
            return self._note(Repository(self._git, tree.repository).merge(branch, message.into))

        return self._once(work)

    @handler
    def push(self, message: Push) -> list[GitEvent]:
        def work() -> list[GitEvent]:
            repository, wanted = Repository(self._git, message.cwd), message.pull_request
            if wanted:
                repository.check_for_gh()
            events = self._note(pushed) if (pushed := repository.push()) else []
            try:
                return events + self._note(repository.open_pull_request(wanted)) if wanted else events
            except Refusal as refusal:
                raise Refusal(refusal.code, f"The branch is pushed, but {refusal.reason}") from None

        return self._once(work)

    def _once(self, work: Callable[[], list[GitEvent]]) -> list[GitEvent]:
        """An ask that is sent again on a new link gets the first outcome."""
        request = self.request
        if request not in self._outcomes:
            try:
                self._outcomes[request] = work()
            except Refusal as refusal:
                self._outcomes[request] = refusal
            self.later(REMEMBERED_SECONDS, lambda: self._outcomes.__delitem__(request))
        if isinstance(outcome := self._outcomes[request], Refusal):
            raise outcome
        return outcome

    def _note(self, event: GitEvent) -> list[GitEvent]:
        self.call(session_address(self.node.name, self.address.rpartition("/")[2]), NoteGitEvents([event]))
        return [event]
