"""Compares the last quarter of a soak with the second. The first is the warm-up."""

from statistics import median
from typing import NamedTuple

NOISE = {
    "PSS, MiB": 4,  # it includes a share of libraries, which other programs change
    "heap, MiB": 1,
    "threads": 1,
    "descriptors": 2,
    "children": 1,
    "children's heap, MiB": 2,
    "children's descriptors": 4,
    "spools, MiB": 2,  # they are freed in steps of this size
}
SUMMARY_MIB = 4 / 1024
"""A host keeps the summary of each session that it lists, also of a closed one."""
PER_SESSION = {"PSS, MiB": SUMMARY_MIB, "heap, MiB": SUMMARY_MIB}


class Finding(NamedTuple):
    gauge: str
    early: float
    late: float
    allowed: float

    @property
    def leaks(self):
        return self.late - self.early > self.allowed

    def __str__(self):
        figures = f"{self.early:8.1f}{self.late:8.1f}{self.late - self.early:+8.1f}{self.allowed:8.1f}"
        return f"{self.gauge:<24}{figures}  {'GROWS' if self.leaks else 'flat'}"


def judge(samples):
    """Each sample has every gauge of one host, and the number of its ``sessions``."""
    quarter = len(samples) // 4

    def medians(gauge):
        return [
            median(each[gauge] for each in window) for window in (samples[quarter : 2 * quarter], samples[-quarter:])
        ]

    before, after = medians("sessions")
    return [
        Finding(gauge, *medians(gauge), noise + PER_SESSION.get(gauge, 0) * (after - before))
        for gauge, noise in NOISE.items()
    ]
