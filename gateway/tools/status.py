"""The tool ``status``."""

from msgspec import Struct

from gateway.tools.registry import Call, tool
from gateway.tools.scope import Member, reach, scope_of


class Subject(Struct, forbid_unknown_fields=True):
    session: str | None = None


class Standing(Struct, omit_defaults=True):
    session: str
    relation: str
    host: str
    title: str
    state: str = "not known on this host"
    harness: str | None = None


class Status(Struct):
    session: str
    title: str
    host: str
    harness: str
    cwd: str
    model: str | None
    mode: str | None
    context_used: int | None
    context_size: int | None
    cost_usd: float | None
    reaches: list[Standing]


@tool("status", "this session, and those that it reaches")
async def status(call: Call, arguments: Subject) -> Status | Standing:
    """Describe your session, and list the others that you reach: your children, and peers that the person linked.

    With `session`, an id or a title, describe that one alone.
    """
    if arguments.session:
        return _standing(call, await reach(call, arguments.session))
    own, facts = call.session, call.session.agent
    others = [_standing(call, member) for member in await scope_of(call) if member.relation != "self"]
    return Status(
        *(own.id, own.title, own.host, own.harness, own.cwd),
        *(facts.model, facts.mode, facts.context_used, facts.context_size, facts.cost_usd),
        others,
    )


def _standing(call: Call, member: Member) -> Standing:
    """Only the hub lists the sessions of other hosts."""
    if listed := call.services.directory.get(member.session):
        return Standing(member.session, member.relation, member.host, listed.title, listed.state, listed.harness)
    return Standing(member.session, member.relation, member.host, member.title)
