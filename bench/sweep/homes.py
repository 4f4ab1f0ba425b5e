"""Fills a home with sessions."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from actors.journal.schema import ID_BITS, ID_LIMIT, connect
from bench.rig import idle_sessions
from tests.support.host import Host
from tests.support.waiting import until

UNREAD_EVERY = 10
"""Of the stopped sessions, one in so many is in the inbox. All the live ones are."""
CONFIG = "max_sessions = 2000\nnotification_seconds = 0\n"

_SWAPPED = "CAST(replace(replace(CAST({} AS TEXT), :old, :id), :old_conversation, :conversation) AS BLOB)".format
_COPIES = (
    f"""INSERT INTO sessions SELECT :number, :id, harness, unfinished, revision, {_SWAPPED("summary")},
        {_SWAPPED("record")} FROM sessions WHERE number = :source""",
    f"""INSERT INTO items SELECT (:number << {ID_BITS}) + (key & {ID_LIMIT}), item FROM items
        WHERE key BETWEEN :source << {ID_BITS} AND (:source << {ID_BITS}) + {ID_LIMIT}""",
    "INSERT INTO prompts SELECT :number, id, prompt FROM prompts WHERE session = :source",
    """INSERT INTO charges (time, key, conversation, harness, session, project, account, model, effort, request,
            sub_agent, input, output)
        SELECT time - :number * 600000, key || :id, :conversation, harness, :id, project, account, model, effort,
            request, sub_agent, input, output FROM charges WHERE session = :old""",
)


def fill(host: Host, sessions: int, live: int) -> None:
    """The live sessions are started. The others are copies, in the journal, of two that were closed."""
    seen, unread = _closed_session(host), _closed_session(host)
    host.api.patch(f"/sessions/{seen['id']}", json={"seen": seen["unread"]}).raise_for_status()
    host.stop()
    with closing(connect(host.home / "journal.db")) as journal, journal:
        numbers = dict(journal.execute("SELECT id, number FROM sessions"))
        for number in range(len(numbers) + 1, sessions - live + 1):
            source = seen if number % UNREAD_EVERY else unread
            old = {"source": numbers[source["id"]], "old": source["id"]}
            old["old_conversation"] = source["agent"]["conversation"]
            new = {"number": number, "id": secrets.token_hex(6), "conversation": secrets.token_hex(18)}
            for statement in _COPIES:
                journal.execute(statement, old | new)
    (host.home / "config.toml").write_text(CONFIG)
    host.start()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: idle_sessions(host, 1), range(live)))
    assert len(host.get("/sessions")) == sessions
    assert host.get("/usage")["total"]["charges"] == sessions - live


def _closed_session(host: Host) -> Any:
    session = host.run("claude", "deltas 20 0 100")  # only a streamed answer is charged
    assert host.wait(session) == "idle"
    return host.post(f"/sessions/{session}/close")


def until_attached(host: Host, live: int) -> None:
    until(lambda: host.get("/hosts")[0]["vitals"]["agents"] >= live, "the agents")


def until_indexed(host: Host) -> None:
    until(lambda: not host.get("/search", text="")["indexing"], "the index", patience=300)
    until(lambda: not host.get("/usage", wait=True)["ingesting"], "the ledger", patience=300)


def move_to(hub: Host, host: Host) -> None:
    """Make a member of a host that was a hub. Its agents go on meanwhile."""
    host.stop()
    del host.command[-2:]
    hub.enrol(host).start()
    hub.until_host(host.name)
