"""The tool by which an agent asks the person."""

import secrets
from typing import Annotated

from msgspec import Meta, Struct

from actors.session.messages import session_address
from actors.session.questions import AskPerson, EndQuestionCall
from bus.codec import Envelope
from gateway.tools.registry import Call, tool
from wrappers.timeline.items import Option, Question

LONGEST_WAIT = 7 * 86_400.0
Choice = Annotated[str, Meta(pattern=r"\S", max_length=200)]


class Asking(Struct, forbid_unknown_fields=True):
    question: Annotated[str, Meta(pattern=r"\S", max_length=4_000)]
    choices: Annotated[tuple[Choice, ...], Meta(max_length=12)] = ()
    multiple: bool = False


@tool("ask", "ask the user a question, and wait for the answer")
async def ask(call: Call, arguments: Asking) -> str:
    """Put a question to the user, in their inbox and on their phone, and wait for the answer.

    They may pick one of `choices`, or several if `multiple`, or write their own, or decline. If this call is cut off,
    the question stays open and the answer comes as a notification. In a terminal, ask the same again to get it.
    """
    options = tuple(map(Option, dict.fromkeys(arguments.choices)))
    question = Question("1", arguments.question, options=options, multiple=arguments.multiple)
    services, call_id = call.services, call.id or secrets.token_hex(8)
    session = session_address(call.session.host, call.session.id)

    def end() -> None:
        ended = EndQuestionCall(question, call_id, call.cancelled, call.answered)
        services.node.send(Envelope(session, services.address, ended))

    call.afterwards = end
    return await services.ask(session, AskPerson(question, call_id), LONGEST_WAIT)
