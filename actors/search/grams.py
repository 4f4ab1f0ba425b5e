"""What FTS5 is given, so that its trigrams find the candidates for a term of any length.

A text goes in twice. Its words, a line each, give the runs of three characters. The same with a space between all
characters gives "a b" for each pair and " a " for each single one. A tag, which stands for a filter's value, starts
with a tab. No term holds white space, so the three cannot be confused.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from zlib import crc32

from actors.search.matching import fold

MOST_GRAMS = 24
"""More would hardly narrow the candidates, and each costs a look-up."""
_TAG_CHARACTERS = 0xF0000


def tag(field: str, value: str) -> str:
    high, low = divmod(crc32(f"{field}={value}".encode()), 1 << 16)
    return f"\t{chr(_TAG_CHARACTERS + high)}{chr(_TAG_CHARACTERS + low)}"


def indexed_form(text: str, tags: Iterable[str]) -> str:
    words = "\n".join(dict.fromkeys(fold(text).split()))
    return f"{words}\n {' '.join(words)} {''.join(tags)}"


def expression(terms: Sequence[str], tags: Iterable[str]) -> str:
    """Return an FTS5 query that every text with these terms and tags satisfies."""
    in_turn = dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*map(_grams, terms)))))
    return " AND ".join('"' + gram.replace('"', '""') + '"' for gram in (*tags, *islice(in_turn, MOST_GRAMS)))


def _grams(term: str) -> list[str]:
    if len(term) < 3:
        return [" ".join(term).center(3)]
    grams = [term[start : start + 3] for start in range(len(term) - 2)]
    return grams[::-3] + grams  # first those that cover the whole term
