"""The part of the session actor that moves through its history: rewinds, redos, reverts and forks."""

from actors.branching.fork import begin_fork, record_of_fork
from actors.branching.messages import BeginFork, Branched, Redo, Rewind
from actors.branching.rewind import Rewinder
from actors.keeper.messages import RevertSession
from actors.keeper.reverting import revert
from actors.session.commanded import CommandedSession
from actors.session.summary import Session
from actors.session.worktree import project_behind
from bus.actor import handler
from bus.messages import Refusal


class SessionBranching(CommandedSession):
    @handler
    def rewind(self, message: Rewind) -> Branched:
        driver = self._imported()
        rewinder = Rewinder(driver, self._machine)
        self._once(driver, lambda: rewinder.rewind(message))
        return rewinder.outcome()

    @handler
    def redo(self, message: Redo) -> Session:
        driver = self._existing()
        return self._once(driver, lambda: Rewinder(driver, self._machine).redo(message))

    @handler
    def revert_session(self, message: RevertSession) -> Session:
        driver = self._existing()
        return self._once(driver, lambda: revert(self, driver, self._machine, message))

    @handler
    def begin_fork(self, message: BeginFork) -> Session:
        if self._driver:
            origin = self._driver.conversation.record.forked_from
            if origin is None or origin.session != message.plan.origin.session:
                raise Refusal("conflict", f"Another session already has the id {self.id}.")
            return self._driver.chronicle.summary()
        record = record_of_fork(message.plan, message.title)
        record.guest_of = project_behind(self, self._machine, record.cwd)
        driver = self._new_driver(record, revision=0)
        driver.make_room()
        self._driver = driver
        begin_fork(driver, message.plan)
        return driver.settle(save=True)
