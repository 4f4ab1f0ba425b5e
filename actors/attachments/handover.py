"""Turns a prompt's attachments into what every agent understands: images, and paths in the text."""

from contextlib import suppress
from pathlib import Path

from actors.handoff.briefing import with_briefing
from wrappers.prompt import Attachment, Image, Prompt

# In base64 these are 5 MB and 16 MB, which the vendors take for one image and for one request.
MAX_IMAGE = 3_750_000
MAX_IMAGES_TOGETHER = 12_000_000


def for_agent(prompt: Prompt, *, takes_images: bool) -> Prompt:
    images, lines = list(prompt.images), []
    for attachment in prompt.attachments:
        room = min(MAX_IMAGE, MAX_IMAGES_TOGETHER - sum(len(image.data) for image in images))
        if takes_images and (image := _as_image(attachment, room)):
            images.append(image)
        else:
            lines.append(f"Attached file: {attachment.path}")
    return Prompt(prompt.id, "\n\n".join(filter(None, [with_briefing(prompt), "\n".join(lines)])), tuple(images))


def _as_image(attachment: Attachment, room: int) -> Image | None:
    if attachment.image and attachment.size <= room:
        # If it was removed by hand, the agent gets the path and can say so.
        with suppress(OSError), Path(attachment.path).open("rb") as file:
            return Image(attachment.image, file.read(attachment.size))
    return None
