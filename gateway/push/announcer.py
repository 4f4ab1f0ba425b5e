"""Passes the inbox's entries from the directory to the push actor."""

from actors.guard.shapes import HelperReading
from actors.jobs.shapes import ParkedJob
from actors.session.summary import Session
from bus.codec import Envelope
from bus.messages import Message
from gateway.inbox import entries_of
from gateway.push.messages import PUSH, Announce, Note
from gateway.services import Services

GRACE_SECONDS = 1.0
"""A page that shows the session marks a turn's end as read within this time, and then no phone buzzes."""


def notes_of(sessions: list[Session]) -> list[Note]:
    return [
        Note(session.id, entry.item, entry.kind, session.title, session.host)
        for session in sessions
        for entry in entries_of(session)
    ]


def tell_push(services: Services, message: Message) -> None:
    services.node.send(Envelope(services.node.address(PUSH), services.address, message))


def _announce(services: Services, notes: list[Note]) -> None:
    tell_push(services, Announce(notes, [login.id for login in services.gatekeeper.logins]))


def announce_parked(services: Services, host: str, helpers: tuple[HelperReading, ...]) -> None:
    _announce(
        services, [Note(f"{host}/{each.name}", each.since, "guard", each.name, host, "inbox") for each in helpers]
    )


def announce_parked_jobs(services: Services, host: str, jobs: tuple[ParkedJob, ...]) -> None:
    _announce(services, [Note(f"{host}/job/{job.id}", job.since, "job", job.name, host, "inbox") for job in jobs])


def announce_inbox(services: Services) -> None:
    def changed(sessions: list[Session], _: bool) -> None:
        if notes := notes_of(sessions):
            services.node.loop.call_later(GRACE_SECONDS, announce, notes)

    def announce(notes: list[Note]) -> None:
        sessions = filter(None, map(services.directory.get, {note.session for note in notes}))
        earlier = {(note.session, note.item) for note in notes}
        if lasting := [note for note in notes_of(list(sessions)) if (note.session, note.item) in earlier]:
            _announce(services, lasting)

    services.directory.listeners.add(changed)
