"""An address is ``host/path``, such as ``laptop/session/3f9c``. It names an actor, or a topic that one publishes."""

Address = str


def host_of(address: Address) -> str:
    return address.partition("/")[0]


def path_of(address: Address) -> str:
    return address.partition("/")[2]
