"""What the attachments actor is asked, besides the chunks that every files actor takes."""

from bus.messages import Ask
from wrappers.prompt import Attachment, Identifier

ATTACHMENTS = "attachments"
STORE = f"{ATTACHMENTS}/store"
"""The one actor of this kind on a host. It runs only while it is in use."""


class BeginAttachment(Ask[None], frozen=True):
    upload: Identifier
    id: Identifier
    name: str
    limit: int


class DescribeAttachment(Ask[Attachment | None], frozen=True):
    id: Identifier
