"""Routes for terminals: the socket of a viewer, and resuming in either mode."""

from starlette.websockets import WebSocket

from actors.session.messages import Resume
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body
from gateway.socket_routing import socket_route
from gateway.viewer import SessionViewer
from wrappers.harness import Mode


class ResumeBody(Body, frozen=True):
    mode: Mode


@route("POST", "/sessions/{session}/resume")
async def resume_session(services: Services, session: Session, body: ResumeBody) -> Session:
    """Start a stopped session's agent again, as a chat or in a terminal. Refused while it runs in the other mode."""
    return await services.update_session(session.host, session.id, Resume(body.mode))


@socket_route("/sessions/{session}/terminal")
async def view_terminal(services: Services, socket: WebSocket, session: str) -> None:
    found = services.directory.resolve(session)
    if found.mode != "terminal":
        raise Refusal("wrong_mode", "This session is a chat. Close it, and resume it in a terminal.")
    await socket.accept()
    await SessionViewer(services, socket, found).serve()
