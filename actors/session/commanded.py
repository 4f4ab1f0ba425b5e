"""The base of the session actor's parts that take commands, none of which may be carried out twice."""

from collections.abc import Callable

from actors.session.driver import Driver
from actors.session.reader import SessionReader
from actors.session.summary import Session

REMEMBERED_COMMANDS = 32


class CommandedSession(SessionReader):
    def _once(self, driver: Driver, command: Callable[[], object]) -> Session:
        """Carry out the ask in hand, unless that is done already, and save."""
        if not self._is_repeat(driver):
            driver.notice_end()
            command()
            self._note_done(driver)
        return driver.settle(save=True)

    def _is_repeat(self, driver: Driver) -> bool:
        """The hub sends an ask again, under the same id, when its link was lost before the reply."""
        return self.request in driver.conversation.record.commands

    def _note_done(self, driver: Driver) -> None:
        record = driver.conversation.record
        record.commands = [*record.commands[-REMEMBERED_COMMANDS:], self.request]
