"""Ways to look at what a store's reader returns."""

from itertools import islice

from wrappers.timeline.items import Turn, User


def listed(reader):
    """Return the key and description of each conversation, by its id."""
    described = ((entry.key, reader.describe(entry)) for entry in reader.scan())
    return {each.conversation: (key, each) for key, each in described if each}


def prompts(items):
    return [item.text for item in items if isinstance(item, User)]


def turns(items):
    return [item for item in items if isinstance(item, Turn)]


def read_both_ways(reader, key, size=3):
    """Return all items, having checked that pages from either end give the same."""
    items, back, forth = list(reader.forwards(key)), [], []
    while page := list(islice(reader.backwards(key, back[-1].id if back else None), size)):
        back += page
    while page := list(islice(reader.forwards(key, forth[-1].id if forth else 0), size)):
        forth += page
    assert back[::-1] == forth == items
    assert [item.id for item in items] == sorted({item.id for item in items})
    return items


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}
