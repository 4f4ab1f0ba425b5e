"""What a child may do: whether it starts at all on another host's word, and how it follows its parent down."""

from actors.runs.orders import Assignment
from actors.runs.wording import BRIEFING
from actors.session.delegator import standing
from actors.session.own_requests import PREFIX
from actors.session.record import Record
from actors.session.settings import choose_at_start
from wrappers.harness import Harness
from wrappers.permissions import Permission, least
from wrappers.prompt import Prompt
from wrappers.timeline.items import ALLOW, DENY, Request

LEAVE = f"{PREFIX}delegate from another host"
"""The key of the request without which no agent starts."""


def request_leave(host: str, record: Record, assignment: Assignment, task: Prompt) -> Request:
    """A child reads its folder unasked, and the other host chooses that."""
    terms = f"harness: {record.harness}\ncwd: {record.cwd}\npermission: {assignment.permission}"
    title = f"Let the host {assignment.link.owner} start a run on {host}?"
    return Request(title, f"{terms}\n{task.text.removesuffix(BRIEFING)}", choices=(ALLOW, DENY))


def lower(record: Record, harness: Harness, assignment: Assignment, limit: Permission) -> bool:
    """Return False if the agent cannot be held to ``limit`` at once. What makes it ask at all is set at its launch."""
    permission = harness.ranking.within(limit)
    if permission is None or assignment.permission == "full":
        return False
    present = standing(record, harness).chosen  # the person may have lowered it further
    if least(present, permission) != present:
        settings = harness.ranking.settings[permission]
        immediate = {offer.id for offer in record.timeline.settings.offers if offer.applies == "now"}
        if record.timeline.turn_started is not None and not immediate.issuperset(settings):
            return False
        choose_at_start(record, harness, settings)
    assignment.permission = permission
    return True
