"""Prices: those that ship with Outrider, under the person's own."""

import re
from functools import cache, lru_cache
from pathlib import Path

from actors.journal.charges import NANO
from actors.ledger.shapes import Price, Prices, Sums
from bus.messages import Refusal
from wrappers.documents import BadDocument, BadEntry, Document, convert

SHIPPED = Path(__file__).with_name("prices.toml")
EXAMPLE = '"gpt-5.5" = { input = 5, cache_read = 0.5, output = 30 }'

_VARIANT = re.compile(r"(-\d{8}|-\d{4}-\d\d-\d\d)?(\[\w+\])?$")
_UNKNOWN = Price()


def load_prices(own: Path) -> Prices:
    try:
        return _shipped() | _parse(Document.read(own))
    except BadDocument as bad:
        if isinstance(bad.__cause__, FileNotFoundError):
            return _shipped()
        raise Refusal("bad_prices", f"{str(bad).removesuffix('.')}. A price is written as {EXAMPLE}") from None


@cache
def _shipped() -> Prices:
    return _parse(Document.read(SHIPPED))


@lru_cache(1)
def _parse(document: Document) -> Prices:
    return document.parse(lambda values: {model.strip().lower(): _price(model, values[model]) for model in values})


def _price(model: str, entry: object) -> Price:
    if isinstance(entry, dict) and any(isinstance(value, dict) for value in entry.values()):
        raise BadEntry([model], "it holds a table. A model's name needs quotes if it has a dot")
    return convert(entry, Price, [model])


def price_of(model: str, prices: Prices) -> Price:
    """Try the name as it is, then without a date or a mark such as ``[1m]``, and then without its provider."""
    whole = model.lower()
    names = (form for name in (whole, whole.rpartition("/")[2]) for form in (name, _VARIANT.sub("", name)))
    return next((prices[name] for name in names if name in prices), _UNKNOWN)


def priced(price: Price, reported: int | None, charges: int, *counts: int) -> Sums:
    """``counts`` are the five kinds of token, in the order of ``Sums``."""
    fresh, read, written, output, reasoning = counts
    sums = Sums(charges=charges, input=fresh, cache_read=read, cache_write=written, output=output, reasoning=reasoning)
    sums.tokens = sum(counts)
    if reported is not None:
        sums.reported_usd = reported / NANO
        return sums
    millionths = 0.0
    rates = (price.input, price.cache_read, price.cache_write, price.output, price.output)
    for count, rate in zip(counts, rates, strict=True):
        if rate is None:
            sums.unpriced += count
        else:
            millionths += count * rate
    if sums.unpriced < sums.tokens:
        sums.estimated_usd = round(millionths / 1e6, 9)
    return sums
