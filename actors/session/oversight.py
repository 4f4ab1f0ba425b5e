"""The part of the session actor that heeds quotas, budgets and the guard."""

from actors.budgets.messages import HeedBudgets
from actors.guard.messages import Intervene, UnparkSession
from actors.quota.messages import ContinueIfDue
from actors.session.commanded import CommandedSession
from actors.session.guarding import note_intervention
from actors.session.messages import EndQuotaWait
from actors.session.summary import Session
from bus.actor import handler


class SessionOversight(CommandedSession):
    @handler
    def continue_if_due(self, message: ContinueIfDue) -> None:
        driver = self._existing()
        driver.notice_end()
        driver.resumer.alarm_rang()
        driver.settle(save=True)

    @handler
    def end_quota_wait(self, message: EndQuotaWait) -> Session:
        driver = self._existing()
        return self._once(driver, driver.resumer.try_now if message.try_now else driver.resumer.cancel)

    @handler
    def heed_budgets(self, message: HeedBudgets) -> None:
        driver = self._existing()
        driver.notice_end()
        driver.settle()

    @handler
    def intervene(self, message: Intervene) -> None:
        driver = self._existing()
        note_intervention(driver.conversation, message)
        driver.settle(save=True)

    @handler
    def unpark(self, message: UnparkSession) -> Session:
        driver = self._existing()
        record = driver.conversation.record
        record.parked, record.guard_stops = False, []
        return driver.settle(save=True)
