"""Checks an attempt before anything is stored or started, and settles where and how it will run."""

import os
import secrets
from pathlib import Path

from msgspec.structs import replace

from actors.relay import HUB
from actors.runs.book import Book
from actors.runs.orders import CHILDREN, CheckAttempt, PlaceAttempt, ReadStanding, Standing
from actors.runs.settings import RunSettings
from actors.runs.shapes import Attempt, ManagedRun, RunSpec
from actors.session.messages import GATEWAY, session_address
from bus.messages import Refusal
from wrappers.permissions import Permission, least

MAX_OPEN_CHILDREN = 100


async def standing_of(book: Book, parent: str | None) -> Standing | None:
    return await book.ask(session_address(book.host, parent), ReadStanding()) if parent else None


def complete(spec: RunSpec, parent: Standing | None, settings: RunSettings) -> RunSpec:
    """Fill in the folder and the deadlines."""
    cwd = spec.cwd or ""
    if parent and not cwd.startswith("~"):
        cwd = os.path.normpath(os.path.join(parent.cwd, cwd))
    if not cwd:
        raise Refusal("bad_request", "A run that has no parent needs a `cwd`.")
    return replace(
        spec,
        cwd=cwd,
        idle_seconds=spec.idle_seconds or settings.idle_seconds,
        cap_seconds=spec.cap_seconds or settings.cap_seconds,
    )


def limit_for(spec: RunSpec, parent: Standing | None, *, on_parents_host: bool) -> Permission:
    """Leave to edit unasked reaches only as far as the parent's own folder."""
    if parent is None:
        return spec.permission or "ask"
    if spec.permission and least(spec.permission, parent.permission) != spec.permission:
        raise Refusal("forbidden", f"A child cannot have more permission than its parent's {parent.permission!r}.")
    wanted = spec.permission or parent.permission
    folder = os.path.realpath(os.path.expanduser(spec.cwd or ""))
    inside = on_parents_host and Path(folder).is_relative_to(os.path.realpath(parent.cwd))
    return least(wanted, "ask") if parent.permission == "edit" and not inside else wanted


async def check_still_permitted(book: Book, attempt: Attempt, parent: str | None) -> None:
    """An attempt keeps the permission that it was stored with, since an earlier start may have arrived unanswered."""
    standing = await standing_of(book, parent)
    if standing and least(attempt.permission, standing.permission) != attempt.permission:
        reason = f"Its parent's permission fell to {standing.permission!r} while it waited. A retry is held to that."
        raise Refusal("parent_lowered", reason)


async def present_limit(book: Book, run: ManagedRun) -> Permission:
    """The most that a child at work may keep."""
    if not (parent := await standing_of(book, run.parent)):
        return "full"
    spec, parent = replace(run.spec, permission=None), replace(parent, permission=parent.chosen)
    return limit_for(spec, parent, on_parents_host=run.attempt.host == book.host)


async def plan_attempt(book: Book, spec: RunSpec, parent: Standing | None, number: int) -> Attempt:
    session, host = secrets.token_hex(6), book.host
    if spec.labels or spec.host not in (None, host):
        host = await book.ask(f"{HUB}/{GATEWAY}", PlaceAttempt(session, replace(spec, prompt="-")))
    wanted = replace(spec, prompt="-", permission=limit_for(spec, parent, on_parents_host=host == book.host))
    return Attempt(
        number=number,
        harness=spec.harness,
        host=host,
        session=session,
        permission=await book.ask(f"{host}/{CHILDREN}", CheckAttempt(book.host, wanted)),
        requested_model=spec.model,
    )


def in_line(book: Book, attempt: Attempt, parent: str | None, fan_out: int) -> Attempt:
    """Have an attempt wait if its parent has enough children at work."""
    siblings = len(book.open_children(parent)) if parent else 0
    if siblings >= MAX_OPEN_CHILDREN:
        raise Refusal("too_many", f"A session may have {MAX_OPEN_CHILDREN} open runs.")
    return replace(attempt, waiting="turn") if siblings >= fan_out else attempt
