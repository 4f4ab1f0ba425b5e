"""What has become of the prompts that were added to a turn."""

from msgspec import Struct


class SteersState(Struct):
    """Both are by prompt id. A steer that is in neither is the agent's for good."""

    unread: set[str] = set()  # the agent has yet to take these in, and may still drop them
    failed: dict[str, str] = {}  # why it never will; the session takes these back

    def fail(self, prompt_id: str, reason: str) -> None:
        if prompt_id in self.unread:
            self.unread.remove(prompt_id)
            self.failed[prompt_id] = reason
