"""The latest samples of the machine and of each session, packed, for charts."""

from itertools import islice
from struct import Struct

from actors.guard.shapes import Readings, UsagePoint

POINTS = 720
ENDED_SESSIONS = 50
POINT = Struct("qff")


class History:
    def __init__(self) -> None:
        self._series: dict[str | None, bytearray] = {}  # the longest unsampled first

    def add(self, readings: Readings) -> None:
        machine = readings.machine
        self._append(None, readings.time, machine.cpu_percent, machine.memory_mb - machine.memory_free_mb)
        for each in readings.sessions:
            self._append(each.session, readings.time, each.usage.cpu_percent, each.usage.memory_mb)
        ended = len(self._series) - len(readings.sessions) - 1
        for session in list(islice(self._series, max(0, ended - ENDED_SESSIONS))):
            del self._series[session]

    def of(self, session: str | None) -> list[UsagePoint]:
        points = POINT.iter_unpack(self._series.get(session, b""))
        return [UsagePoint(time, round(cpu, 1), round(memory, 1)) for time, cpu, memory in points]

    def _append(self, session: str | None, time: int, cpu_percent: float, memory_mb: float) -> None:
        series = self._series[session] = self._series.pop(session, bytearray())
        series += POINT.pack(time, cpu_percent, memory_mb)
        del series[: -POINTS * POINT.size]
