"""uvicorn's WebSocket protocol, with a way to send that needs no task to be woken."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import OPEN

from gateway.client import SEND_AT_ONCE


class SocketProtocol(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        self.app_state = self.app_state | {SEND_AT_ONCE: self._send_at_once}
        super().handle_connect(event)

    def _send_at_once(self, frame: bytes) -> bool:
        """Return False, having sent nothing, if the connection has no room or has ended."""
        if not self.writable.is_set() or self.conn.state is not OPEN or self.transport.is_closing():
            return False
        self.conn.send_binary(frame)
        self.transport.writelines(self.conn.data_to_send())
        return True
