"""What differs for a session whose agent runs in a terminal."""

from collections.abc import Mapping
from pathlib import Path

from actors.machine import Machine
from actors.session.record import Record
from bus.messages import Refusal
from wrappers.harness import Harness, Mode
from wrappers.prompt import Prompt
from wrappers.timeline.items import Notice
from wrappers.timeline.timeline import Timeline

MAX_TERMINAL_PROMPT = 100_000
"""Bytes. Linux takes no argument of over 128 KiB."""


def mode_for_prompt(record: Record, machine: Machine, prompt: Prompt) -> Mode:
    """A prompt resumes a stopped session as a chat, where there is one, since only that shows the answer."""
    harness = machine.registry.find(record.harness, record.plugin)
    if prompt.review and not harness.capabilities.review:
        raise Refusal("unsupported", f"{harness.name} has no review mode. Ask it for a review in a prompt.")
    mode = record.mode if record.run else harness.modes[0]
    if mode == "terminal":
        if not (harness.terminal and harness.terminal.typed_prompts):
            raise Refusal(
                "wrong_mode",
                f"{harness.name} runs in a terminal, where text typed unseen could answer one of its questions. "
                "Attach and type there, or close the session and send again.",
            )
        check_terminal_prompt(prompt)
    return mode


def check_terminal_prompt(prompt: Prompt) -> None:
    if prompt.images:
        raise Refusal("unsupported", "A terminal takes no images.")
    if prompt.attachments:
        raise Refusal("unsupported", "A terminal takes no attachments. Upload the file to the session's folder.")
    if "\0" in prompt.text or len(prompt.text.encode()) > MAX_TERMINAL_PROMPT:
        raise Refusal("bad_request", f"A terminal takes a prompt of up to {MAX_TERMINAL_PROMPT} bytes, with no NUL.")


def learn_conversation(timeline: Timeline, harness: Harness, folder: Path, environment: Mapping[str, str]) -> None:
    """Note which conversation an ended terminal held, so that either mode can resume it."""
    if not (harness.terminal and harness.terminal.conversation):
        return
    if found := harness.terminal.conversation(folder, environment):
        timeline.learn(conversation=found)
        timeline.state.tip = None  # nothing says how far it went
    elif not timeline.facts.conversation:
        text = f"{harness.name} showed no sign of a conversation in the terminal, so resuming starts a new one."
        timeline.add(Notice("no_conversation", text))
