"""The jobs actor. A record is saved before it is acted on, and ``_advance`` does what it says. So does recovery."""

import shutil
from collections import defaultdict
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from threading import Thread

from msgspec.structs import replace

from actors.clock import now
from actors.fleet.messages import UPLINK
from actors.jobs.admission import admit
from actors.jobs.command import CommandRunner
from actors.jobs.messages import (
    JOB_ALARM,
    JOBS,
    AddJob,
    ChangeJob,
    CheckJob,
    ListJobs,
    ReadJob,
    ReadJobLog,
    RemoveJob,
    ReportParkedJobs,
    SessionClosed,
    StopRunaway,
)
from actors.jobs.prompt import PromptRunner
from actors.jobs.record import Record
from actors.jobs.runner import Detached, Runner
from actors.jobs.shapes import Job, JobLog, JobRun, Verdict
from actors.jobs.store import JobStore
from actors.journal.messages import JOURNAL, SessionSaved
from actors.machine import Machine
from actors.quota.messages import ContinueIfDue, SetAlarm
from actors.session.messages import GATEWAY, session_address
from actors.session.notifications import Notify
from bus.actor import Actor, handler
from bus.codec import Envelope
from bus.messages import LinkChanged, Refusal
from bus.office import OFFICE, Subscribe, Unsubscribe
from bus.supervisor import Cell

KEPT_FINISHED = 100
"""Of the person's jobs, and as many again of the sessions'."""
NOTIFIED_OUTPUT = 2_000
RETRY_SECONDS = 10.0


class JobsActor(Actor):
    def __init__(self, cell: Cell, machine: Machine, folder: Path, joined: bool) -> None:
        super().__init__(cell)
        self._machine, self._store = machine, JobStore(folder)
        self._listeners = (GATEWAY, UPLINK) if joined else (GATEWAY,)
        self._records: dict[str, Record] = {}
        self._runners: dict[str, Runner] = {}
        self._awaiting_end: dict[str, list[Envelope]] = defaultdict(list)
        self._notifying: set[str] = set()

    def started(self) -> None:
        for topic in (OFFICE, JOBS):
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(topic)))
        self._records = self._store.load()
        in_use = {self._store.folder_of(each, each.running) for each in self._records.values() if each.running}
        for folder in set(self._store.runs.glob("*")) - in_use:
            shutil.rmtree(folder, ignore_errors=True)
        for record in list(self._records.values()):
            if record.running:
                self._take_up(record, fresh=False)
            self._advance(record)
        self._report_parked()
        self.continue_if_due(ContinueIfDue())

    def stopped(self) -> None:
        for runner in self._runners.values():
            runner.detach()

    # Reading

    @handler
    def list_jobs(self, message: ListJobs) -> list[Job]:
        return [record.shown(self.node.name, runs=1) for record in self._records.values()]

    @handler
    def read_job(self, message: ReadJob) -> Job:
        return self._find(message.job).shown(self.node.name)

    @handler
    def read_job_log(self, message: ReadJobLog) -> JobLog:
        record = self._find(message.job)
        run = next((run for run in record.runs if message.run in (None, run.number)), None)
        if run is None:
            raise Refusal("not_found", "No such run is kept." if record.runs else "The job has not run yet.")
        return self._store.read_log(record, run, message.offset, message.tail)

    # Changing

    @handler
    def check_job(self, message: CheckJob) -> int | None:
        return admit(message, self._records.values(), self._machine, now()).next_at

    @handler
    def add_job(self, message: AddJob) -> Job:
        if known := self._records.get(message.id):
            if replace(known.plan, cwd=message.plan.cwd) != message.plan:
                raise Refusal("conflict", f"Another job already has the id {message.id}.")
        else:
            self._change(admit(message, self._records.values(), self._machine, now()))
            self._forget_finished(of_sessions=bool(message.owner))
            self.continue_if_due(ContinueIfDue())
        return self.read_job(ReadJob(message.id))

    @handler
    def change_job(self, message: ChangeJob) -> Job:
        record = self._find(message.job)
        if record.request != self.request:  # the hub sends an ask again after a lost link
            self._change(replace(self._after(message, record), request=self.request))
        if message.verb in ("stop", "cancel") and record.running:
            self._awaiting_end[record.id].append(self.defer())
        return self.read_job(ReadJob(record.id))

    @handler
    def remove_job(self, message: RemoveJob) -> None:
        if record := self._records.get(message.job):
            self._change(replace(record.stopped(Verdict("stopped")), removing=True))
            if record.running:
                self._awaiting_end[record.id].append(self.defer())

    def _after(self, message: ChangeJob, record: Record) -> Record:
        match message.verb:
            case "run" if record.running:
                raise Refusal("job_runs", "The job is running, and its runs never overlap.")
            case "run":
                return record.begun("person", now(), now())
            case "pause" if record.next_at is None:
                raise Refusal("not_scheduled", "The job has no due time to hold back.")
            case "resume" if record.state == "done" and not record.plan.schedule.cron:
                raise Refusal("not_scheduled", "The job has no due time left. It can be run again.")
            case "pause":
                return replace(record, paused=True)
            case "resume":
                return record.resumed(now())
            case "stop" if not record.running:
                raise Refusal("not_running", "The job is not running. Pause it to hold back its due times.")
            case "stop":
                return record.stopped(Verdict("stopped"))
        return record.cancelled("")

    # Events

    @handler
    def continue_if_due(self, message: ContinueIfDue) -> None:
        for record in list(self._records.values()):
            if record.alarm is not None and record.alarm <= now():
                overdue = Verdict("timed_out", f"It reached its time limit of {record.plan.timeout:,} s.")
                self._change(record.stopped(overdue) if record.running else record.begun_when_due(now()))
        self._set_alarm()

    @handler
    def stop_runaway(self, message: StopRunaway) -> None:
        for record in list(self._records.values()):
            if record.running and str(self._store.folder_of(record, record.running)) == message.folder:
                self._change(record.stopped(Verdict("failed", f"The guard stopped it: it used {message.figures}.")))

    @handler
    def session_closed(self, message: SessionClosed) -> None:
        for record in list(self._records.values()):
            if record.owner == message.session and record.state != "done":
                self._change(record.cancelled("Its session was closed."))

    @handler
    def session_saved(self, message: SessionSaved) -> None:
        for runner in self._runners.values():
            if isinstance(runner, PromptRunner) and runner.run.session == message.session.id:
                runner.notice(message.session)

    @handler
    def link_changed(self, message: LinkChanged) -> None:
        self._report_parked()

    # Carrying out

    def _find(self, job: str) -> Record:
        if record := self._records.get(job):
            return record
        raise Refusal("not_found", f"{self.node.name} has no job {job[:200]!r}.")

    def _change(self, record: Record) -> None:
        before = self._records.get(record.id)
        self._machine.disk.make_headroom()
        self._store.save(record)
        self._records[record.id] = record
        if record.running and record.id not in self._runners:
            self._take_up(record, fresh=True)
        self._advance(record)
        self._set_alarm()
        if before and before.parked != record.parked:
            self._report_parked()

    def _advance(self, record: Record) -> None:
        if record.stopping:
            self._runners[record.id].stop(record.stopping)
        elif record.removing:
            self._remove(record)
        else:
            self._notify_owner(record.id)

    def _take_up(self, record: Record, *, fresh: bool) -> None:
        runner: Runner
        if record.plan.command:
            runner = CommandRunner(record, self._store.folder_of(record, record.runs[0]))
            if fresh:
                runner.start(self._machine.environment)
        else:
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(JOURNAL)))
            runner = PromptRunner(record, self)
        self._runners[record.id] = runner
        done: Future[tuple[JobRun, bytes]] = Future()

        def see_through() -> None:
            try:
                done.set_result(runner.see_through())
            except Detached:
                return
            except Exception as error:  # it crashes the actor, whose successor takes the run up again
                done.set_exception(error)
            self.soon(lambda: self._ended(record.id, *done.result()))

        Thread(target=see_through, name=f"job {record.id}", daemon=True).start()

    def _ended(self, job: str, run: JobRun, output: bytes) -> None:
        del self._runners[job]
        if not any(isinstance(runner, PromptRunner) for runner in self._runners.values()):
            self.tell(self.node.address(OFFICE), Unsubscribe(self.node.address(JOURNAL)))
        record = self._records[job].ended(run)
        self._store.keep_log(job, run.number, output)
        self._change(record)
        shutil.rmtree(self._store.folder_of(record, run), ignore_errors=True)
        for ask in self._awaiting_end.pop(job, ()):
            self.node.reply(ask, record.shown(self.node.name) if isinstance(ask.message, ChangeJob) else None)

    def _remove(self, record: Record) -> None:
        self._store.remove(record.id)
        del self._records[record.id]
        if record.parked:
            self._report_parked()

    def _forget_finished(self, *, of_sessions: bool) -> None:
        finished = [each for each in self._records.values() if each.state == "done" and bool(each.owner) == of_sessions]
        finished.sort(key=lambda record: record.runs[0].started if record.runs else record.created)
        for record in finished[:-KEPT_FINISHED]:
            self._remove(record)

    # Telling

    def _set_alarm(self) -> None:
        alarms = (record.alarm for record in self._records.values() if record.alarm is not None)
        self.tell(self.node.address(JOB_ALARM), SetAlarm(min(alarms, default=None)))

    def _report_parked(self) -> None:
        parked = tuple(record.parked for record in self._records.values() if record.parked)
        for listener in self._listeners:
            self.tell(self.node.address(listener), ReportParkedJobs(parked))

    def _notify_owner(self, job: str) -> None:
        record = self._records.get(job)
        if record is None or record.owner is None or job in self._notifying:
            return
        if run := next((run for run in reversed(record.runs) if run.outcome and run.number > record.told), None):
            output = self._store.read_log(record, run, 0, NOTIFIED_OUTPUT).text
            notify = Notify(f"job {job} run {run.number}", _news(record, run, output))
            self._notifying.add(job)
            self.ask(session_address(self.node.name, record.owner), notify, partial(self._notified, job, run.number))

    def _notified(self, job: str, run: int, done: Future[None]) -> None:
        self._notifying.discard(job)
        if (error := done.exception()) and getattr(error, "code", "") != "not_found":
            self.later(RETRY_SECONDS, partial(self._notify_owner, job))
        elif record := self._records.get(job):
            self._change(replace(record, told=run))


def _news(record: Record, run: JobRun, output: str) -> str:
    news = f"Your job {record.id} ({record.name}) has ended: {run.outcome}. {run.reason}".strip()
    if record.parked:
        news += " It failed too often, and is parked until the person resumes it."
    return f"{news}\nThe end of its output:\n{output}" if output else news
