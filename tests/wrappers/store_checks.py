"""What holds for every file that a reader is given, however it is damaged."""

from itertools import islice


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
