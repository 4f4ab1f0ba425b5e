"""Makes the record of a new job, or says why there can be none."""

import os
from collections.abc import Collection

from msgspec.structs import replace

from actors.jobs import schedule
from actors.jobs.messages import AddJob, CheckJob
from actors.jobs.record import Record, least_gap
from actors.jobs.shapes import JobPlan
from actors.machine import Machine, absolute_folder
from actors.session.conversation import first_words
from bus.messages import Refusal

MOST_OF_HOST, MOST_OF_SESSION = 200, 10
NAME_LENGTH = 60


def admit(wanted: AddJob | CheckJob, others: Collection[Record], machine: Machine, moment: int) -> Record:
    plan, owner = _checked(wanted.plan, machine), wanted.owner
    schedule.check(plan.schedule, least_gap(plan, owner), moment)
    unfinished = [each for each in others if each.state != "done"]
    if len(unfinished) >= MOST_OF_HOST:
        raise Refusal("too_many_jobs", f"This host has {MOST_OF_HOST} unfinished jobs, which is the limit.")
    if owner and sum(each.owner == owner for each in unfinished) >= MOST_OF_SESSION:
        raise Refusal("too_many_jobs", f"A session may have {MOST_OF_SESSION} unfinished jobs. Stop one first.")
    machine.disk.admit()
    name = plan.name or first_words(plan.command or plan.prompt or "", NAME_LENGTH)
    record = Record(wanted.id, name, plan, owner, moment, plan.schedule.at or moment)
    return replace(record, next_at=record.due_after(moment)) if plan.schedule.cron else record


def _checked(plan: JobPlan, machine: Machine) -> JobPlan:
    text = plan.command or plan.prompt or ""
    if (plan.command is None) == (plan.prompt is None) or not text.strip():
        raise Refusal("bad_request", "A job needs either a command or a prompt.")
    if "\0" in text:
        raise Refusal("bad_request", "A job's text cannot hold a NUL.")
    if plan.command and (plan.session or plan.harness):
        raise Refusal("bad_request", "A command takes no session and no harness.")
    if plan.prompt and bool(plan.session) == bool(plan.harness):
        raise Refusal("bad_request", "A prompt needs either a session or a harness.")
    if (plan.model or plan.settings) and not plan.harness:
        raise Refusal("bad_request", "A model and settings are for new sessions, so they need a harness.")
    if bool(plan.cwd) == bool(plan.session):
        raise Refusal("bad_request", "A job needs a folder, unless it prompts a session, which has its own.")
    if not plan.cwd:
        return plan
    if not os.path.isdir(cwd := absolute_folder(plan.cwd)):
        raise Refusal("no_folder", f"There is no folder {cwd}.")
    if plan.harness:
        machine.choose_mode(plan.harness, "chat")
        machine.check_can_start(plan.harness, cwd)
    return replace(plan, cwd=cwd)
