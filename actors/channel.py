"""What sessions know of their host's tool channel."""

from typing import Protocol

from wrappers.harness import Channel, Start


class ToolChannel(Protocol):
    """Any thread may call these."""

    def open(self, start: Start) -> Channel:
        """Make a run's token."""

    def end_calls(self, session: str, *, cancelled: bool) -> None:
        """End the session's calls that are under way: ``cancelled`` by Stop, or else cut by the agent's end."""
