"""Stores checkpoints, and reads them back. It asks no other actor, so any actor may wait for it."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import msgspec

from actors.journal.branching import rearrange, turn_headings
from actors.journal.charges import as_batch, ingest, record_charges, sightings
from actors.journal.claims import list_claims
from actors.journal.messages import (
    CHARGES,
    Charged,
    Checkpoint,
    Claim,
    Ingest,
    ListClaims,
    ListSessions,
    ListUnfinished,
    LoadImage,
    LoadPrompt,
    LoadSession,
    Payer,
    Preview,
    ReadItems,
    ReadPreviews,
    ReadTurnHeadings,
    RecentPrompts,
    RecordCharges,
    SessionSaved,
    Stored,
    StoredPage,
    TurnHeading,
    WasUsed,
)
from actors.journal.previews import preview_of
from actors.journal.runs import LoadRuns, SaveRun, load_runs, save_run
from actors.journal.schema import ID_BITS, ID_LIMIT, connect
from actors.runs.shapes import ManagedRun
from actors.session.summary import Session
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell
from bus.want import is_disk_full
from wrappers.prompt import Image, Prompt

PAGE_BYTES = 1024 * 1024
ROWS_AT_ONCE = 128
RECENT_PROMPTS, RECENT_BYTES = 100, 16 * PAGE_BYTES
UNDER_CALL = """items INDEXED BY items_by_parent
    WHERE CAST(substr(item, -2) AS TEXT) GLOB '[0-9]}'
    AND json_extract(CAST(item AS TEXT), '$.parent') = :parent AND"""

AT_WORK = """json_extract(CAST(summary AS TEXT), '$.state', '$.queue', '$.agent.busy', '$.agent.tasks')
    != '["idle",[],false,[]]'"""


class Journal(Actor):
    def __init__(self, cell: Cell, path: Path) -> None:
        super().__init__(cell)
        self._path = path
        self._database: sqlite3.Connection
        self._opened = ExitStack()

    def started(self) -> None:
        self._database = self._opened.enter_context(closing(connect(self._path)))
        if self.cell.restarts:  # the last one may have saved a summary, and not lived to tell
            for session in msgspec.json.decode(self.list_sessions(ListSessions()), type=list[Session]):
                self.node.publish(self.address, SessionSaved(session))

    def stopped(self) -> None:
        self._opened.close()

    @handler
    def checkpoint(self, message: Checkpoint) -> None:
        summary = msgspec.json.encode(message.summary)
        with self._transaction():
            number, summary_before = self._save_session(message, summary)
            if message.rearrangement:
                rearrange(self._database, number, message.rearrangement)
            self._save_items(number << ID_BITS, message)
            prompts = [(number, prompt.id, msgspec.json.encode(prompt)) for prompt in message.prompts]
            self._database.executemany("INSERT INTO prompts VALUES (?, ?, ?)", prompts)
            images = [(number, name, image.media_type, image.data) for name, image in message.images.items()]
            self._database.executemany("INSERT OR IGNORE INTO images VALUES (?, ?, ?, ?)", images)
            if message.charges:
                record_charges(self._database, as_batch(sightings(Payer.of(message.summary), message.charges)))
        if message.charges:
            self._announce_charges()
        if summary != summary_before:
            self.node.publish(self.address, SessionSaved(message.summary))

    @handler
    def ingest(self, message: Ingest) -> None:
        with self._transaction():
            ingest(self._database, message)
        self._announce_charges(*(mark.session for mark in message.marks.values() if mark and mark.session))

    @handler
    def save_charges(self, message: RecordCharges) -> None:
        with self._transaction():
            record_charges(self._database, as_batch(sightings(message.payer, message.charges)))
        self._announce_charges()

    @handler
    def save_run(self, message: SaveRun) -> None:
        with self._transaction():
            save_run(self._database, message.run)

    @handler
    def load_runs(self, message: LoadRuns) -> list[ManagedRun]:
        return load_runs(self._database, message)

    def _announce_charges(self, *from_stores: str) -> None:
        self.node.publish(self.node.address(CHARGES), Charged(from_stores))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._database:
                yield
        except sqlite3.OperationalError as error:
            code = "disk_full" if is_disk_full(error) else "storage"
            raise Refusal(code, f"The journal could not be written: {error}.") from None

    def _save_session(self, message: Checkpoint, summary: bytes) -> tuple[int, bytes | None]:
        session = message.summary
        query = "SELECT number, revision, summary FROM sessions WHERE id = ?"
        number, revision, before = self._database.execute(query, [session.id]).fetchone() or (None, 0, None)
        if message.revision != revision + 1:
            raise Refusal("storage", f"Checkpoint {message.revision} does not follow {revision}.")
        row = (number, session.id, session.harness, message.unfinished, message.revision, summary, message.record)
        return self._database.execute("REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0, before

    def _save_items(self, base: int, message: Checkpoint) -> None:
        values: list[int | bytes] = [0] * (2 * len(message.item_ids))
        values[::2] = [base + item_id for item_id in message.item_ids]
        values[1::2] = message.items.split(b"\n")[:-1]
        # sqlite3 gives up the interpreter lock for each statement, and getting it back costs more than a row does.
        for start in range(0, len(values), 2 * ROWS_AT_ONCE):
            some = values[start : start + 2 * ROWS_AT_ONCE]
            self._database.execute("REPLACE INTO items VALUES " + ",".join(["(?,?)"] * (len(some) // 2)), some)
        for item_id in message.removed:
            for table in ("items", "rewound_items"):
                self._database.execute(f"DELETE FROM {table} WHERE key = ?", [base + item_id])

    @handler
    def load_session(self, message: LoadSession) -> Stored | None:
        row = self._database.execute("SELECT revision, record FROM sessions WHERE id = ?", [message.session]).fetchone()
        return Stored(*row) if row else None

    @handler
    def load_prompt(self, message: LoadPrompt) -> Prompt | None:
        query = "SELECT prompt FROM prompts JOIN sessions ON session = number WHERE sessions.id = ? AND prompts.id = ?"
        row = self._database.execute(query, [message.session, message.prompt]).fetchone()
        return msgspec.json.decode(row[0], type=Prompt) if row else None

    @handler
    def load_image(self, message: LoadImage) -> Image | None:
        query = "SELECT media_type, data FROM images JOIN sessions ON session = number WHERE id = ? AND name = ?"
        row = self._database.execute(query, [message.session, message.name]).fetchone()
        return Image(*row) if row else None

    @handler
    def recent_prompts(self, message: RecentPrompts) -> list[str]:
        rows = (
            "SELECT prompts.rowid FROM prompts JOIN sessions ON session = number WHERE sessions.id = :session"
            if message.session
            else "SELECT min(rowid) FROM prompts GROUP BY session"
        )
        query = f"SELECT prompt FROM prompts WHERE rowid IN ({rows}) ORDER BY rowid DESC LIMIT {RECENT_PROMPTS}"
        texts, size = [], 0
        for [prompt] in (cursor := self._database.execute(query, {"session": message.session})):
            decoded = msgspec.json.decode(prompt, type=Prompt)
            texts.append("" if decoded.by_outrider or decoded.sender else decoded.text)
            if (size := size + len(prompt)) > RECENT_BYTES:
                break
        cursor.close()
        return [text for text in dict.fromkeys(texts) if text.strip()]

    @handler
    def read_items(self, message: ReadItems) -> StoredPage:
        [number] = self._database.execute("SELECT number FROM sessions WHERE id = ?", [message.session]).fetchone()
        base, backwards = number << ID_BITS, message.after is None
        low = base + min(message.after or 0, ID_LIMIT)
        high = base + min(ID_LIMIT if message.before is None else message.before, ID_LIMIT)
        source, order = "items WHERE" if message.parent is None else UNDER_CALL, "DESC" if backwards else "ASC"
        query = f"SELECT key, item FROM {source} key > :low AND key < :high ORDER BY key {order}"
        rows: list[tuple[int, bytes]] = []
        size, more = 0, False
        for row in (cursor := self._database.execute(query, {"low": low, "high": high, "parent": message.parent})):
            if more := len(rows) == message.limit or size > PAGE_BYTES:
                break
            rows.append(row)
            size += len(row[1])
        cursor.close()
        rows.sort()
        page = msgspec.json.encode({"items": [msgspec.Raw(item) for _, item in rows], "more": more})
        return StoredPage(page, rows[0][0] - base if rows else None)

    @handler
    def read_turn_headings(self, message: ReadTurnHeadings) -> list[TurnHeading]:
        return turn_headings(self._database, message.session)

    @handler
    def read_previews(self, message: ReadPreviews) -> list[Preview]:
        return [preview_of(self._database, end) for end in message.ends]

    @handler
    def list_sessions(self, message: ListSessions) -> bytes:
        summary = "json_set(CAST(summary AS TEXT), '$.host', ?)"  # the host may have been renamed
        query = f"SELECT CAST(json_group_array({summary}) AS BLOB) FROM sessions"
        return bytes(self._database.execute(query, [self.node.name]).fetchone()[0])

    @handler
    def list_claims(self, message: ListClaims) -> list[Claim]:
        return list_claims(self._database)

    @handler
    def list_unfinished(self, message: ListUnfinished) -> list[str]:
        query = f"SELECT id FROM sessions WHERE unfinished AND {AT_WORK if message.at_work else 'true'}"
        return [session for [session] in self._database.execute(query)]

    @handler
    def was_used(self, message: WasUsed) -> bool:
        return bool(
            self._database.execute("SELECT 1 FROM sessions WHERE harness = ? LIMIT 1", [message.harness]).fetchone()
        )
