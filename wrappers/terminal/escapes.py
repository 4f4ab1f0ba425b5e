"""The little that Outrider must know of escape sequences, since it emulates no terminal."""

import re

LONGEST_SEQUENCE = 4096
ALTERNATE_SCREENS = (47, 1047, 1049)
BRACKETED_PASTE = 2004
MODES_ON_AT_FIRST = (7, 25)  # wrapping, the cursor
MODES_OFF_AT_FIRST = (*ALTERNATE_SCREENS, 1, 9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, BRACKETED_PASTE, 2031)
MAX_KEYBOARDS = 16

_UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*|[\]P_][^\x07\x1b]*\x1b?|[ -/]*)\Z")
_SETTING = re.compile(rb"\x1b(?:\[\?([\d;]{1,64})([hl])|\[([<>])(\d{0,4})u|\[>4(?:;(\d))?m|([=>c]))")
_QUERY = re.compile(
    rb"""\x1b(?:
        \[ (?: [?]?[\d;]*n | [>=]?0?c | [?]?\d+\$p | >0?q | \?u | \?[\d;]+[mS] | (?:1[13-9]|2[01])(?:;\d+)?t )
      | \] (?: [\d;]+;\?[\d;?]* | (?:9|52|99|777);[^\x07\x1b]* ) (?:\x07|\x1b\\)
      | (?: P[$+]q | _G ) [^\x1b]* \x1b\\
    )""",
    re.VERBOSE,
)


def whole_length(output: bytes) -> int:
    """Return the length of ``output`` less a sequence at its end that is still to be finished."""
    unfinished = _UNFINISHED.search(output, max(0, len(output) - LONGEST_SEQUENCE))
    return unfinished.start() if unfinished else len(output)


def without_queries(output: bytes) -> bytes:
    """Drop what a terminal would answer or act on: its queries, notifications and writes to the clipboard."""
    return _QUERY.sub(b"", output)


class Modes:
    """Follows the settings that outlast the output which made them."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._changed: dict[int, None] = {}  # in order, since the last mouse mode wins
        self._keypad = False
        self._keyboards: list[bytes] = []  # the stack of kitty's keyboard protocol
        self._other_keys = b""  # xterm's modifyOtherKeys

    @property
    def full_screen(self) -> bool:
        return any(mode in self._changed for mode in ALTERNATE_SCREENS)

    @property
    def bracketed_paste(self) -> bool:
        return BRACKETED_PASTE in self._changed

    def follow(self, output: bytes) -> None:
        for numbers, switch, stack, flags, other_keys, letter in _SETTING.findall(output):
            if switch:
                for number in filter(None, numbers.split(b";")):
                    self._switch(int(number), on=switch == b"h")
            elif stack == b">":
                self._keyboards = [*self._keyboards, flags][-MAX_KEYBOARDS:]
            elif stack:
                del self._keyboards[-(int(flags or 1) or 1) :]
            elif letter == b"c":
                self._reset()
            elif letter:
                self._keypad = letter == b"="
            else:
                self._other_keys = other_keys.strip(b"0")

    def _switch(self, mode: int, *, on: bool) -> None:
        for same in ALTERNATE_SCREENS if mode in ALTERNATE_SCREENS else (mode,):
            self._changed.pop(same, None)
        if mode in (MODES_OFF_AT_FIRST if on else MODES_ON_AT_FIRST):
            self._changed[mode] = None

    def enter(self) -> bytes:
        """Return what brings a fresh terminal into these modes."""
        parts = [b"\x1b[?%d%b" % (mode, b"l" if mode in MODES_ON_AT_FIRST else b"h") for mode in self._changed]
        parts += [b"\x1b[>%bu" % flags for flags in self._keyboards]
        parts += [b"\x1b=" * self._keypad, self._other_keys and b"\x1b[>4;%bm" % self._other_keys]
        return b"".join(parts)

    def leave(self) -> bytes:
        """Return what brings a terminal in these modes back to plain, with its whole screen and no colour."""
        parts = [b"\x1b[<u" * len(self._keyboards), b"\x1b>" * self._keypad, self._other_keys and b"\x1b[>4m"]
        parts += [b"\x1b[?%d%b" % (mode, b"h" if mode in MODES_ON_AT_FIRST else b"l") for mode in self._changed]
        return b"".join([*parts, b"\x1b7\x1b[r\x1b8\x1b[0m"])
