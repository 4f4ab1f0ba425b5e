"""What holds for every file that a reader is given, however it is damaged."""

from itertools import islice

from wrappers.timeline.items import Turn, User


def in_pages(read, key, size, cursor):
    items = []
    while page := list(islice(read(key, cursor), size)):
        items, cursor = items + page, page[-1].id
    return items


def read_every_way(reader, path, size=2):
    """Return the items, once pages of ``size`` in both directions have agreed on them."""
    key = str(path)
    backwards = in_pages(reader.backwards, key, size, None)
    items = list(reader.forwards(key))
    assert backwards[::-1] == items == in_pages(reader.forwards, key, size, 0)
    ids = [item.id for item in items]
    assert ids == sorted(set(ids)) and all(ids)
    return items


def texts(items, *kinds):
    return [item.text for item in items if isinstance(item, kinds)]


def listed(reader):
    """Return the key and description of each conversation, by its id."""
    described = ((entry.key, reader.describe(entry)) for entry in reader.scan())
    return {each.conversation: (key, each) for key, each in described if each}


def prompts(items):
    return texts(items, User)


def turns(items):
    return [item for item in items if isinstance(item, Turn)]


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}
