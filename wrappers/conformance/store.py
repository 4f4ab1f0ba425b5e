"""The agent's own store, read while the agent still runs."""

import time
from collections.abc import Iterable

from wrappers.conformance.trial import Checks, Trial, unique
from wrappers.store import Description, StoreReader
from wrappers.timeline.items import Assistant, Item, Reasoning, Tool, Turn, User

PATIENCE, POLL = 10.0, 0.05  # an agent stores a message a moment after it reports it

checks = Checks()


def gist(items: Iterable[Item], words: Iterable[str]) -> list[tuple[object, ...]]:
    """Agents word a call's title and output differently in their stores, so only ``words`` are looked for there."""
    kept: list[tuple[object, ...]] = []
    for item in items:
        if isinstance(item, User | Assistant | Reasoning):
            kept.append((type(item).__name__, item.text.strip()))
        elif isinstance(item, Tool):
            parts = (item.title, item.text, "".join(diff.patch for diff in item.diffs))
            kept.append((item.category, item.status, [[word in part for part in parts] for word in words]))
        elif isinstance(item, Turn):
            kept.append(("Turn", item.outcome))
    return kept


def find(reader: StoreReader, conversation: str | None) -> tuple[str, Description] | None:
    described = ((entry.key, reader.describe(entry)) for entry in reader.scan())
    return next(((key, each) for key, each in described if each and each.conversation == conversation), None)


@checks.add("store", model=True)
def stores_what_it_had_live(trial: Trial) -> None:
    trial.discard_session()  # an agent does not store all of the failures that other checks leave behind
    first, folder, content = unique(), unique(), unique()
    trial.turn(f'{first} [[think pondering]][[say Grüße, 世界 🚀\n<b>"quoted"</b> \\ end]]')
    trial.begin(f"[[say before]][[run mkdir -v {folder}]][[say after]]")
    trial.allow()
    trial.finish()
    trial.begin(f"[[write {trial.subject.folder / unique()} {content}]][[say written]]")
    trial.allow()
    trial.finish()

    reader, view = trial.subject.harness.store_reader(trial.subject.environment), trial.view
    live, deadline = gist(view.items, (folder, content)), time.monotonic() + PATIENCE
    while True:
        found = find(reader, view.facts.conversation)
        items = list(reader.forwards(found[0])) if found else []
        if (stored := gist(items, (folder, content))) == live or time.monotonic() > deadline:
            break
        time.sleep(POLL)
    trial.expect(stored == live, f"the store to hold\n  {live}\nand not\n  {stored}")
    assert found
    key, description = found
    trial.expect(description.cwd == str(trial.subject.folder) and description.title, f"a fitting {description}")
    ids = [item.id for item in items]
    trial.expect(ids == sorted(set(ids)) and all(item.time for item in items), f"times, and ids that grow: {items}")
    for index, item in enumerate(items):
        earlier, later = list(reader.backwards(key, item.id)), list(reader.forwards(key, item.id))
        trial.expect([*reversed(earlier), item, *later] == items, f"the same items on both sides of item {index}")
    trial.expect(list(reader.backwards(key)) == items[::-1], "the same items from the end")
    trial.expect(not reader.unknown, f"no unknown records in the store, not {reader.unknown}")
