"""What a session can tell the inbox beyond its summary."""

import msgspec

from actors.session.chronicle import Chronicle
from actors.session.frames import Page
from actors.session.messages import Attention
from wrappers.timeline.items import Assistant, Message, Notice, Turn, User

PREVIEW_LENGTH = 400
ITEMS_SEARCHED = 30


def attention(chronicle: Chronicle) -> Attention:
    requests = tuple(chronicle.conversation.timeline.requests().values())
    end = chronicle.conversation.unread()
    if end is None:
        return Attention(chronicle.summary(), requests)
    items = msgspec.json.decode(chronicle.read(ITEMS_SEARCHED, before=end.item + 1).json, type=Page).items
    preview = ""
    for item in reversed(items):
        if isinstance(item, User) or (isinstance(item, Turn) and item.id != end.item):
            break
        if isinstance(item, Notice) and end.failed:
            preview = f"{item.text}\n{item.hint}"
            break
        if isinstance(item, Assistant | Message) and item.parent is None and item.text:
            preview = item.text
            break
    if len(preview) > PREVIEW_LENGTH:
        preview = preview[: PREVIEW_LENGTH - 1] + "…"
    return Attention(chronicle.summary(), requests, preview.strip(), items[-1].time)
