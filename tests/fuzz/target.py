"""What a target is, and the properties that several share."""

import signal
from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from bus.codec import pack, unpack

CPU_SECONDS = 3.0
"""For one input. The longest has a few hundred KB, which linear work reads in milliseconds."""


class Target(NamedTuple):
    """``check`` raises if the product mishandles some bytes. They are made by damaging the ``seeds``."""

    check: Callable[[bytes], None]
    seeds: list[bytes]


class TooSlow(BaseException):
    """Not an ``Exception``, so that the product cannot catch it."""


@contextmanager
def cpu_limit(seconds=CPU_SECONDS):
    """The load of the machine does not count. It interrupts a regular expression too."""

    def expire(*_):
        raise TooSlow(f"over {seconds} s of CPU")

    previous = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def through_json(value, kind):
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


def through_bus(value, kind):
    """As deep as a value lies in an envelope that holds a page of them."""
    [[[[arrived]]]] = unpack(
        pack([[[[msgspec.to_builtins(value, builtin_types=(bytes,))]]]]), list[list[list[list[kind]]]]
    )
    return arrived


def as_text(data):
    return data.decode(errors="replace")
