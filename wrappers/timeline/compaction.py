"""What all agents that compact have in common."""

from wrappers.prompt import Prompt
from wrappers.timeline.commands import SlashCommand

COMPACTION = "compaction"
"""The timeline key of the conversation's own."""
COMPACT = SlashCommand("compact", "Summarise the conversation to free context")
COMPACT_PROMPT = f"/{COMPACT.name}"
"""Under the ``compact`` capability, this prompt starts a compaction. So one is queued and stopped as any turn is."""


def asks_to_compact(prompt: Prompt) -> bool:
    return prompt.text.strip() == COMPACT_PROMPT and not prompt.images
