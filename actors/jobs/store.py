"""The files of a host's jobs: ``records/ID.json``, ``logs/ID/NUMBER``, and a folder in ``runs`` for each command."""

import codecs
import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path

from actors import storage
from actors.jobs.folders import folder_name
from actors.jobs.record import KEPT_RUNS, Record
from actors.jobs.shapes import JobLog, JobRun

log = logging.getLogger(__name__)
KEPT_OUTPUT = 256 * 1024
OUTPUT = "stderr"
"""Both of a command's streams go to this file of its run, of which the guard keeps only the end."""


class JobStore:
    def __init__(self, folder: Path) -> None:
        self.runs, self._records, self._logs = folder / "runs", folder / "records", folder / "logs"

    def load(self) -> dict[str, Record]:
        records = {}
        for path in self._records.glob("*.json"):
            try:
                if record := storage.load(path, Record):
                    records[record.id] = record
            except OSError as error:
                log.error("The job %s does not run. %s", path.stem, error)
        return records

    def save(self, record: Record) -> None:
        self._records.mkdir(parents=True, exist_ok=True)
        storage.save(self._records / f"{record.id}.json", record)

    def remove(self, job: str) -> None:
        shutil.rmtree(self._logs / job, ignore_errors=True)
        (self._records / f"{job}.json").unlink()

    def folder_of(self, record: Record, run: JobRun) -> Path:
        return self.runs / folder_name(record.id, run.number, record.owner)

    def keep_log(self, job: str, run: int, output: bytes) -> None:
        folder = self._logs / job
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / str(run - KEPT_RUNS)).unlink(missing_ok=True)
            storage.write(folder / str(run), output[-KEPT_OUTPUT:])
        except OSError as error:
            log.error("The output of the job %s was not kept: %s", job, error)

    def read_log(self, record: Record, run: JobRun, offset: int, tail: int | None) -> JobLog:
        if run.outcome:
            kept, size = read_end(self._logs / record.id / str(run.number))[0], run.output
        else:
            kept, size = read_end(self.folder_of(record, run) / OUTPUT)
        start = min(size, max(offset, size - len(kept), 0 if tail is None else size - tail))
        decoder = codecs.getincrementaldecoder("utf-8")("replace")  # half a character waits for the next read
        text = decoder.decode(kept[len(kept) - (size - start) :], final=bool(run.outcome))
        return JobLog(run, text, start, size - len(decoder.getstate()[0]))


def read_end(path: Path) -> tuple[bytes, int]:
    """Return as much of a file's end as is kept, and its whole size."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        return os.pread(file.fileno(), min(size, KEPT_OUTPUT), max(0, size - KEPT_OUTPUT)), size
    return b"", 0
