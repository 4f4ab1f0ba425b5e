"""The part of the session actor that talks to others than the person: Outrider, other agents, and its own tools."""

from actors.peers.messages import DeliverMessage, LinkTo, Posted, PostMessage, Receipt, UnlinkFrom
from actors.peers.receiving import receive
from actors.session.managed import ManagedSession
from actors.session.notifications import Notify
from actors.session.questions import AskPerson, EndQuestionCall
from actors.session.summary import Session
from bus.actor import handler
from bus.messages import Refusal

MAX_LINKS = 50


class SessionMessaging(ManagedSession):
    @handler
    def notify(self, message: Notify) -> Session:
        driver = self._existing()
        driver.notice_end()
        driver.notifier.add(message)
        return driver.settle(save=True)

    @handler
    def link_to(self, message: LinkTo) -> Session:
        driver = self._imported()
        links = driver.conversation.record.peering.links
        if len(links.keys() | {message.peer.session}) > MAX_LINKS:
            raise Refusal("too_many", f"A session may have {MAX_LINKS} links.")
        links[message.peer.session] = message.peer
        return driver.settle(save=True)

    @handler
    def unlink_from(self, message: UnlinkFrom) -> Session:
        driver = self._existing()
        is_linked = driver.conversation.record.peering.links.pop(message.session, None) is not None
        driver.outbox.drop_for_peer(message.session)
        return driver.settle(save=is_linked)

    @handler
    def post_message(self, message: PostMessage) -> Posted:
        return self._existing().outbox.post(message.outgoing)

    @handler
    def deliver_message(self, message: DeliverMessage) -> Receipt:
        driver = self._existing()
        driver.notice_end()
        receipt = receive(driver, driver.harness(), message.message)
        driver.settle(save=True)
        return receipt

    @handler
    def ask_person(self, message: AskPerson) -> str:
        driver = self._existing()
        answer = driver.questions.ask(message, driver.harness_in_use().name)
        if answer is None:
            driver.questions.keep_waiting(message)
        driver.settle(save=True)
        return answer or ""

    @handler
    def end_question_call(self, message: EndQuestionCall) -> None:
        driver = self._existing()
        driver.questions.end_call(message)
        driver.settle(save=True)
