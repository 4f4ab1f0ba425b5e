"""An address is ``host/path``, such as ``laptop/session/3f9c``. It names an actor, or a topic that one publishes.

Also here: the addresses of sockets.
"""

import re
from typing import NamedTuple

Address = str


def host_of(address: Address) -> str:
    return address.partition("/")[0]


def path_of(address: Address) -> str:
    return address.partition("/")[2]


class Listen(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_listen(text: str) -> Listen:
    """Read ``HOST:PORT``, or a port alone, which is on loopback."""
    parts = re.fullmatch(r"(?:tcp://)?(?:(?:\[([\w:.%]+)\]|([\w.-]*)):)?([0-9]{1,5})", text.strip())
    if not parts or int(parts[3]) > 65535:
        raise ValueError(f"{text!r} is not an address such as 127.0.0.1:7433")
    return Listen(parts[1] or parts[2] or "127.0.0.1", int(parts[3]))


def parse_dialled(text: str) -> str:
    """Read an address that another machine will connect to."""
    address = parse_listen(text)
    if not address.port or address.host in ("0.0.0.0", "::"):
        raise ValueError(f"{text!r} cannot be connected to: give one address, and a port")
    return str(address)
