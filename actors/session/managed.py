"""The part of the session actor that answers for managed runs, as a child or as a parent."""

from actors.runs.orders import FileReport, HasSeen, ReadProgress, ReadStanding, Shown, ShowRun, Standing
from actors.runs.shapes import Progress
from actors.session.delegator import has_seen, show_run, standing, stop_children
from actors.session.driver import Driver
from actors.session.sharing import SessionSharing
from bus.actor import handler
from bus.messages import Refusal
from wrappers.timeline.items import Failure


class ManagedSession(SessionSharing):
    @handler
    def read_progress(self, message: ReadProgress) -> Progress:
        driver = self._driver
        assignment = driver.conversation.record.assignment if driver else None
        if not (driver and assignment and assignment.link.owner == message.owner):
            raise Refusal("not_found", f"No session {self.id} works for {message.owner}.")
        driver.conversation.tick()
        if message.cancel:
            driver.assignee.cancel(message.cancel)
        lowered = driver.assignee.hold_to(message.limit, driver.harness_in_use)
        driver.settle(save=lowered or bool(message.cancel))
        return driver.assignee.progress()

    @handler
    def file_report(self, message: FileReport) -> None:
        driver = self._existing()
        driver.assignee.take_report(message.report)
        driver.settle(save=True)

    @handler
    def read_standing(self, message: ReadStanding) -> Standing:
        record = self._existing().conversation.record
        return standing(record, self._machine.harness(record.harness))

    @handler
    def show_run(self, message: ShowRun) -> Shown:
        driver = self._existing()
        shown = show_run(driver.chronicle, message)
        driver.settle(save=True)
        return shown

    @handler
    def has_seen(self, message: HasSeen) -> bool:
        return has_seen(self._existing().chronicle, message.text)

    def _stop_runs(self, driver: Driver) -> None:
        """Its own, and those that it has started."""
        driver.assignee.cancel(Failure("child_stopped", "The person stopped the child's session."))
        stop_children(self, self.id, driver.conversation.record)
